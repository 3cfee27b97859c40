import { capRiseOf } from '../../cost/stop-trend'
import type { RunFilter } from '../../trace/listing/run-filter'
import type { Overview } from '../answer-schemas'
import type { Engine } from '../engine'
import { refreshRollups } from './refresh-rollups'

/** `zoneMinutes` is how far the person's clock is ahead of UTC, so that a day begins at their midnight. */
export async function overviewOf(
  engine: Engine,
  filter: RunFilter,
  zoneMinutes = 0,
  signal?: AbortSignal,
): Promise<Overview> {
  const { store } = engine
  const version = await refreshRollups(engine)
  const [sum, experimentRuns, labels] = await Promise.all([
    store.sumRollups(filter, zoneMinutes * 60_000, signal),
    store.count({ ...filter, experiments: 'only' }),
    store.labels(),
  ])
  return { version, ...sum, experimentRuns, capRise: capRiseOf(sum.stops), labels }
}
