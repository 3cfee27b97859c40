import type { z } from 'zod'
import { rollupInSteps } from '../../cost/rollup-of'
import { mergeRows } from '../../base/merge-rows'
import { capRiseOf, periodsOf } from '../../cost/stop-trend'
import { withPauses } from '../../base/pause'
import type { Tally } from '../../store/store'
import { listingOf } from '../../trace/listing/listing'
import { COSTLIEST_KEPT, costliestFirst } from '../../trace/listing/rollup'
import type { RunFilter } from '../../trace/listing/run-filter'
import type * as schemas from '../answer-schemas'
import type { Engine } from '../engine'
import { loadRun, runsVersion, unlessGone } from './runs'
import { slicesOf } from '../../base/slices-of'

const RUNS_PER_TALLY = 1000
const NOTHING = { estimated: 0, tokens: 0, usd: 0, exampleUsd: 0, unpriced: 0 }

/** A turn is counted once it has stopped or paused, in the period in which its run started. */
export type Overview = z.infer<typeof schemas.Overview>

async function catchUp(engine: Engine): Promise<void> {
  for await (const [id = ''] of slicesOf(await engine.store.behind(), 1)) {
    const run = await loadRun(engine, id).catch(unlessGone)
    if (run) await engine.store.catchUp(id, run.events.length, await withPauses(rollupInSteps(run, listingOf(id, run))))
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
  await catchUp(engine)
  const { keys, first, last } = await store.matching(filter)
  const periods = periodsOf(first ?? Date.now(), last ?? Date.now(), zoneMinutes * 60_000)
  const tallies: Tally[] = []
  for await (const slice of slicesOf(keys, RUNS_PER_TALLY)) {
    if (signal?.aborted) break
    tallies.push(await store.tally(slice, periods))
  }
  const stops = mergeRows(
    tallies.flatMap((tally) => tally.stops),
    ['period', 'reason', 'tool'],
  )
  return {
    version,
    runs: keys.length,
    experimentRuns: (await store.matching({ ...filter, experiments: 'only' })).keys.length,
    totals:
      mergeRows(
        tallies.flatMap(({ totals }) => totals),
        [],
      )[0] ?? NOTHING,
    periods,
    stops: stops.toSorted((a, b) => a.period - b.period),
    capRise: capRiseOf(stops),
    tools: mergeRows(
      tallies.flatMap(({ tools }) => tools),
      ['tool'],
    ).toSorted(costliestFirst),
    observations: tallies
      .flatMap(({ observations }) => observations)
      .toSorted(costliestFirst)
      .slice(0, COSTLIEST_KEPT),
    labels: await store.labels(),
  }
}
