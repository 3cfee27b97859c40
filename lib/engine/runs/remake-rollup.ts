import { pause } from '../../base/pause'
import { labelsOf } from '../../cost/rollup-of'
import { listingOf } from '../../trace/listing/listing'
import type { Engine } from '../engine'
import { rollupOf } from './index-run'
import { loadRun, unlessGone } from './runs'

/** Billing needs the price list, which a command that only reads rollups is spared. */
export async function remakeRollup(engine: Engine, id: string): Promise<void> {
  await pause()
  const run = await loadRun(engine, id).catch(unlessGone)
  if (!run) return
  const listing = listingOf(id, run)
  const made = { listing, labels: labelsOf(run, listing), rollup: await rollupOf(run, listing) }
  await engine.store.saveRollup(run.events.length, made)
}
