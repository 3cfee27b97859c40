import { pause } from '../../base/pause'
import { labelsOf } from '../../cost/rollup-of'
import { listingOf } from '../../trace/listing/listing'
import type { Engine } from '../engine'
import { rollupOf } from './index-run'
import { loadRun, runsVersion, unlessGone } from './runs'

async function backfill(engine: Engine): Promise<void> {
  for (const id of await engine.store.staleRuns()) {
    await pause()
    const run = await loadRun(engine, id).catch(unlessGone)
    if (!run) continue
    const listing = listingOf(id, run)
    const made = { listing, labels: labelsOf(run, listing), rollup: await rollupOf(run, listing) }
    await engine.store.saveRollup(run.events.length, made)
  }
}

/** Makes the stale rollups again. Resolves to a version of the list of runs that they are no older than. */
export async function refreshRollups(engine: Engine): Promise<number> {
  const version = await runsVersion(engine)
  await engine.queues.backfill(backfill, engine)
  return version
}
