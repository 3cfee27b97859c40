import { plural } from '../../base/format'
import type { RunEvent } from '../../trace/events'
import type { Engine } from '../engine'

const NOTE = 'that another stored run holds too, as a fork or a resumed session does. Each is counted once, there.'

/** Marks the model calls with these fingerprints as counted elsewhere, and no others. The run's notes say how many. */
function markRepeated(events: RunEvent[], fingerprints: Set<string>): RunEvent[] {
  let count = 0
  for (const event of events) {
    if (!('fingerprint' in event)) continue
    event.repeated = fingerprints.has(event.fingerprint ?? '') || undefined
    if (event.repeated) count++
  }
  const imported = events[0]?.type === 'run-started' ? events[0].imported : undefined
  const note = count > 0 ? [`Not billed here: ${plural(count, 'model call')} ${NOTE}`] : []
  if (imported) imported.notes = [...note, ...imported.notes.filter((each) => !each.endsWith(NOTE))]
  return events
}

async function recount(engine: Engine): Promise<void> {
  const { store } = engine
  for (let ids = await store.miscounted(); ids.length > 0; ids = await store.miscounted()) {
    const { amendRun } = await import('./put-run')
    for (const id of ids)
      await amendRun(engine, id, async (events) => markRepeated(events, await store.repeatedCalls(id)))
  }
}

/** Sees to it that each model call which several runs hold is counted by exactly one, after runs have come or gone. */
export const countCallsOnce = (engine: Engine): Promise<void> => engine.queues.recount(recount, engine)
