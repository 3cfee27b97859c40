import { type Merged, mergeCases, stepsOf } from '../../cost/advice/merge-cases'
import { remedyFor } from '../../cost/advice/remedies'
import { sightingWords } from '../../cost/advice/sighting-words'
import { tidy } from '../../cost/prices/cost-of'
import { causeKey } from '../../trace/listing/advice-rollup'
import type { Advice, AdviceItem } from '../../trace/listing/advice-schema'
import { UNTIMED } from '../../trace/listing/rollup'
import { activeRangeOf, type RunFilter } from '../../trace/listing/run-filter'
import type { Engine } from '../engine'
import { refreshRollups } from './refresh-rollups'
import { withPauses } from './with-pauses'

const MOST_ITEMS = 20
const MOST_PLACES = 5
/** Of the first item's saving. Less is not worth a person's time, unless it is an error met this often, which also costs time. */
const LEAST_SHARE = 0.02
const OFTEN = 5

function isWorthListing(item: Merged, first: Merged): boolean {
  const figure = item.usd > 0 ? 'usd' : item.exampleUsd > 0 ? 'exampleUsd' : 'tokens'
  return (item.kind === 'repeated-error' && item.count >= OFTEN) || item[figure] > LEAST_SHARE * first[figure]
}

async function itemOf({ store }: Engine, merged: Merged, mostRuns: number): Promise<AdviceItem> {
  const { kind, count, runs, usd, exampleUsd, tokens } = merged
  const { more, ...remedy } = remedyFor(merged)
  const places = await Promise.all(
    runs.slice(0, MOST_PLACES).map(async (run) => ({
      run: run.id,
      title: (await store.listing(run.id))?.title ?? '',
      steps: stepsOf(run.savings),
      count: run.saved.count,
      savesUsd: tidy(run.saved.usd),
    })),
  )
  const [costliest] = places
  const seq = costliest?.steps[0]
  return {
    key: causeKey(merged),
    kind,
    ...remedy,
    why: [sightingWords(merged), more].filter(Boolean).join(' '),
    savesUsd: usd > 0 || exampleUsd > 0 ? tidy(usd) : null,
    savesExampleUsd: tidy(exampleUsd),
    savesTokens: tokens,
    count,
    runs: runs.slice(0, mostRuns).map(({ id }) => id),
    runCount: runs.length,
    places,
    experiment: kind === 'fat-observation' && costliest && seq !== undefined ? { run: costliest.run, seq } : null,
  }
}

/**
 * What to change in the matching runs, or in the `newest` of them, the largest saving first. With `since` or `until`, only
 * calls made then count.
 */
export async function adviceOf(
  engine: Engine,
  filter: RunFilter,
  { mostRuns = Infinity, newest, signal }: { mostRuns?: number; newest?: number; signal?: AbortSignal } = {},
): Promise<Advice> {
  const version = await refreshRollups(engine)
  const { from, to } = activeRangeOf(filter)
  const isInRange = (filter.since ?? filter.until) ? (at: number) => at !== UNTIMED && at >= from && at < to : undefined
  const merged = await withPauses(
    mergeCases(await engine.store.adviceRollups({ ...filter, newest }, signal), isInRange),
  )
  const listed = merged.filter((item) => isWorthListing(item, merged[0] ?? item)).slice(0, MOST_ITEMS)
  const isCut = newest !== undefined && (await engine.store.count({ ...filter, newest: newest + 1 })) > newest
  return {
    version,
    among: isCut ? newest : null,
    items: await Promise.all(listed.map((item) => itemOf(engine, item, mostRuns))),
  }
}
