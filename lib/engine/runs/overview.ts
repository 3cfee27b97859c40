import { capRiseOf } from '../../cost/stop-trend'
import { pause } from '../../base/pause'
import { listingOf } from '../../trace/listing/listing'
import type { RunFilter } from '../../trace/listing/run-filter'
import type { Overview } from '../answer-schemas'
import type { Engine } from '../engine'
import { loadRun, runsVersion, unlessGone } from './runs'
import { rollupOf } from './index-run'

async function refreshRollups(engine: Engine): Promise<void> {
  for (const id of await engine.store.staleRuns()) {
    await pause()
    const run = await loadRun(engine, id).catch(unlessGone)
    if (run) await engine.store.saveRollup(id, run.events.length, await rollupOf(run, listingOf(id, run)))
  }
}

/** `zoneMinutes` is how far the person's clock is ahead of UTC, so that a day begins at their midnight. */
export async function overviewOf(
  engine: Engine,
  filter: RunFilter,
  zoneMinutes = 0,
  signal?: AbortSignal,
): Promise<Overview> {
  const { store } = engine
  const version = await runsVersion(engine)
  await refreshRollups(engine)
  const sum = await store.sumRollups(filter, zoneMinutes * 60_000, signal)
  return {
    version,
    ...sum,
    experimentRuns: await store.count({ ...filter, experiments: 'only' }),
    capRise: capRiseOf(sum.stops),
    labels: await store.labels(),
  }
}
