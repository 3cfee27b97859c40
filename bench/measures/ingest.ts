import { type Load, LOADS, requestsOf } from '../support/otlp-loads'
import { phoenixReceiver, phoenixVersion } from '../support/phoenix'
import { costOfLoad, turnscopeReceiver } from '../support/receivers'
import { atMost, figure, type Row } from '../support/table'

const seconds = (ms: number) => figure(ms / 1000, 's')
const megabytes = (bytes: number) => figure(bytes / 1e6, 'MB')

const COMPARED: Load[] = [LOADS.many, LOADS.long]

export async function* ingest(): AsyncGenerator<Row> {
  const phoenix = phoenixVersion()
  if (!phoenix)
    yield { measure: 'OTLP, beside Arize Phoenix', result: 'skipped: BENCH_PHOENIX_PYTHON names no Python that has it' }

  for (const load of Object.values(LOADS)) {
    const name = `OTLP, ${load.name}`
    const senders = Array.from({ length: load.senders }, (_, sender) => [...requestsOf(load, sender)])
    const sent = megabytes(senders.flat().reduce((sum, { length }) => sum + length, 0))
    const ours = await costOfLoad(await turnscopeReceiver(), load, senders)
    yield atMost(`${name}: up to date after`, ours.lagMs / 1000, 5, 's', `${sent} sent in ${seconds(ours.sendingMs)}`)
    if (!phoenix || !COMPARED.includes(load)) {
      yield { measure: `${name}: CPU and disk`, result: `${seconds(ours.cpuMs)} and ${megabytes(ours.bytes)}` }
      continue
    }
    const theirs = await costOfLoad(await phoenixReceiver(), load, senders)
    const ratio = (what: string, key: 'cpuMs' | 'bytes', limit: number, shown: (value: number) => string) =>
      atMost(
        `${name}: ${what}, to Phoenix ${phoenix}'s`,
        ours[key] / theirs[key],
        limit,
        '×',
        `${shown(ours[key])} against ${shown(theirs[key])}`,
      )
    yield ratio('CPU', 'cpuMs', 0.2, seconds)
    yield ratio('disk', 'bytes', 0.5, megabytes)
  }
}
