import type { Engine } from '../engine'
import { runsVersion } from './list-runs'

async function backfill(engine: Engine): Promise<void> {
  for (const id of await engine.store.staleRuns()) await (await import('./remake-rollup')).remakeRollup(engine, id)
}

/** Makes the stale rollups again. Resolves to a version of the list of runs that they are no older than. */
export async function refreshRollups(engine: Engine): Promise<number> {
  const version = await runsVersion(engine)
  await engine.queues.rollups(backfill, engine)
  return version
}
