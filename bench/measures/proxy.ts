import { openEngine } from '../../lib/engine/engine'
import { ask, converse, startStreamingMock } from '../support/proxied-agent'
import { claudeTap, costOf, settledCpu, startClaudeTap, startOwnProxy } from '../support/proxies'
import { atMost, figure, median, repeated, type Row } from '../support/table'
import { sampleText } from '../support/text'

/** Pages, kilobytes a page, and the pause between calls. With the pause, nothing is stored together with another call. */
const SHAPES = [
  [100, 2, 0],
  [20, 48, 0],
  [30, 2, 300],
]
const STREAMS = 200

async function* compared(): AsyncGenerator<Row> {
  const mock = await startStreamingMock()
  const starts = [() => startOwnProxy(mock.url), ...(claudeTap ? [() => startClaudeTap(mock.url)] : [])]
  const warmedUp = await repeated(starts.length, (index) => costOf(starts[index]))
  for (const [pages, kilobytes, pauseMs] of SHAPES) {
    const work = (url: string) => converse(url, pages, kilobytes * 1000, pauseMs)
    const rounds = await repeated(pauseMs ? 1 : 3, async () => {
      const directMs = median(await work(mock.url))
      return repeated(starts.length, async (index) => {
        const { cpuMs, firstByteMs, bytes } = await costOf(starts[index], work)
        return [cpuMs, firstByteMs - directMs, (bytes - warmedUp[index].bytes) / 1000]
      })
    })
    const figures = [
      ['CPU a request', 'ms', 0.5],
      ['delay before the first byte', 'ms', 0.5],
      ['disk', 'kB', 0.25],
    ] as const
    for (const [column, [what, unit, limit]] of figures.entries()) {
      const [own, theirs] = starts.map((_, index) => median(rounds.map((round) => round[index][column])))
      const name = `Proxy, ${pages} × ${kilobytes} kB${pauseMs ? ` with pauses of ${pauseMs} ms` : ''}: ${what}`
      const both = claudeTap && `${figure(own, unit)} against ${figure(theirs, unit)}`
      if (!both || pauseMs) yield { measure: name, result: both ? `${both} for claude-tap` : figure(own, unit) }
      else yield atMost(`${name}, to claude-tap's`, own / theirs, limit, '×', both)
    }
  }
  mock.close()
}

/** The row holds if every conversation became a stored run. */
async function underLoad(
  measure: string,
  runs: number,
  hold: (() => Promise<unknown>) | undefined,
  work: (url: string) => Promise<unknown>,
): Promise<Row> {
  const mock = await startStreamingMock(hold)
  const proxy = await startOwnProxy(mock.url)
  const before = await settledCpu(proxy)
  await work(proxy.url)
  const cpuMs = (await settledCpu(proxy)) - before
  const peak = proxy.peakBytes()
  await proxy.stop()
  mock.close()
  const engine = await openEngine(proxy.home)
  const stored = await engine.store.runs({}, runs).finally(() => engine.close())
  const answered = stored.runs.filter(({ stopReason }) => stopReason === 'answered').length
  const result = `${answered} of ${runs} recorded, ${figure(cpuMs, 'ms')} of CPU, ${figure(peak / 1e6, 'MB')} at most`
  return { measure, result, target: 'all recorded', holds: answered === runs }
}

export async function* proxy(): AsyncGenerator<Row> {
  if (process.platform !== 'linux')
    return yield { measure: 'The proxy', result: 'skipped: it reads processor time from /proc' }
  if (!claudeTap)
    yield { measure: 'The proxy, beside claude-tap', result: 'skipped: BENCH_CLAUDE_TAP does not name it' }
  yield* compared()

  // No reply ends until all have begun.
  const waiting: (() => void)[] = []
  const hold = () => new Promise<void>((resolve) => waiting.push(resolve) === STREAMS && waiting.forEach((go) => go()))
  const said = (content: string) => [{ role: 'user', content }]
  yield underLoad(`Proxy, ${STREAMS} streams at once`, STREAMS, hold, (url) =>
    Promise.all(Array.from({ length: STREAMS }, (_, n) => ask(url, said(sampleText(n, 2000))))),
  )
  yield underLoad('Proxy, a request of 20 MB', 1, undefined, (url) => ask(url, said(sampleText(1, 20e6))))
}
