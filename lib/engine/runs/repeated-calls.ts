import type { Engine } from '../engine'
import { markRepeated } from './mark-repeated'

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
