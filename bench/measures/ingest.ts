import { LOADS, requestsOf } from '../support/otlp-loads'
import { costOfLoad, turnscopeReceiver } from '../support/receivers'
import { atMost, figure, type Row } from '../support/table'

const seconds = (ms: number) => figure(ms / 1000, 's')

export async function* ingest(): AsyncGenerator<Row> {
  for (const load of Object.values(LOADS)) {
    const senders = Array.from({ length: load.senders }, (_, sender) => [...requestsOf(load, sender)])
    const sent = figure(senders.flat().reduce((sum, { length }) => sum + length, 0) / 1e6, 'MB')
    const ours = await costOfLoad(await turnscopeReceiver(), load, senders)
    const name = `OTLP, ${load.name}`
    yield { measure: `${name}: CPU and disk`, result: `${seconds(ours.cpuMs)} and ${figure(ours.bytes / 1e6, 'MB')}` }
    yield atMost(`${name}: up to date after`, ours.lagMs / 1000, 5, 's', `${sent} sent in ${seconds(ours.sendingMs)}`)
  }
}
