import { openEngine } from '../../lib/engine/engine'
import { putRun } from '../../lib/engine/runs/put-run'

/**
 * Stores, as `long`, a run whose iterations are those of run `id` many times over. Making it through the loop would mean
 * sending the mock 100 GB.
 */
export async function storeRepeated(home: string, id: string, times: number): Promise<void> {
  const engine = await openEngine(home)
  const events: any[] = await engine.store.events(id)
  const starts = events.filter(({ type }) => type === 'model-started')
  const first = starts[0]
  const last = starts.at(-1)
  const inputOf = ({ seq }: any) => events[seq + 1].usage.inputTokens
  const moved = (round: number) => (event: any) => {
    const [places, tokens] = [last.seq - first.seq, inputOf(last) - inputOf(first)].map((step) => step * round)
    return {
      ...event,
      seq: event.seq + places,
      at: event.at + (last.at - first.at) * round,
      ...(event.call && { call: event.call.replace(/^\d+/, (seq: string) => Number(seq) + places) }),
      usage: event.usage && { ...event.usage, inputTokens: event.usage.inputTokens + tokens },
    }
  }
  const iterations = Array.from({ length: times }, (_, round) => events.slice(first.seq, last.seq).map(moved(round)))
  const whole = [events.slice(0, first.seq), ...iterations, events.slice(last.seq).map(moved(times - 1))].flat()
  await putRun(engine, { id: 'long', revision: '1', events: whole })
  await engine.close()
}
