import { converse, startStreamingMock } from '../support/proxied-agent'
import { type Contender, costOf, headroom, startHeadroom, startOwnProxy } from '../support/proxies'
import { atMost, figure, median, repeated, type Row } from '../support/table'

/** Pages, kilobytes a page, and a window that cuts every page. */
const SHAPES = [
  [100, 2, 200],
  [20, 48, 2000],
]

export async function* proxyVariant(): AsyncGenerator<Row> {
  const measure = 'The proxy with a variant'
  if (process.platform !== 'linux') return yield { measure, result: 'skipped: it reads processor time from /proc' }
  if (!headroom) yield { measure: `${measure}, beside Headroom`, result: 'skipped: BENCH_HEADROOM does not name it' }
  const mock = await startStreamingMock()
  for (const [pages, kilobytes, tokens] of SHAPES) {
    const work = (url: string) => converse(url, pages, kilobytes * 1000)
    const cpuOf = async (start: () => Promise<Contender>) =>
      median(await repeated(3, async () => (await costOf(start, work)).cpuMs))
    const whole = await work(mock.url).then(mock.lastBytes)
    const cut = () => `${Math.round(100 * (1 - mock.lastBytes() / whole))}%`
    const theirs = headroom && (await cpuOf(() => startHeadroom(mock.url)))
    const theirCut = cut()
    for (const flags of [`window:${tokens}`, `window:${tokens} --no-record`, 'compact', 'compact --no-record']) {
      const own = await cpuOf(() => startOwnProxy(mock.url, '--policy', ...flags.split(' ')))
      const name = `Proxy under ${flags}, ${pages} × ${kilobytes} kB: CPU a request`
      if (!theirs) yield { measure: name, result: figure(own, 'ms') }
      else
        yield atMost(
          `${name}, to Headroom's`,
          own / theirs,
          0.2,
          '×',
          `${figure(own, 'ms')} against ${figure(theirs, 'ms')}, cutting ${cut()} against ${theirCut}`,
        )
    }
  }
  mock.close()
}
