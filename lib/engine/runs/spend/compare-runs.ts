import { pause } from '../../../base/pause'
import { meanChange, rateChange } from '../../../experiments/unpaired'
import type { RunMeasures } from '../../../store/run-store'
import type { RunFilter } from '../../../trace/listing/run-filter'
import type { Engine } from '../../engine'
import { refreshRollups } from '../refresh-rollups'
import type { RunsComparison } from './comparison-schema'

function without(runs: RunMeasures[], others: RunMeasures[]): RunMeasures[] {
  const keys = new Set(others.map(({ run }) => run))
  return runs.filter(({ run }) => !keys.has(run))
}

/** How the runs of one filter differ from those of another. Each run counts whole, and once. */
export async function compareRuns(
  engine: Engine,
  filters: Record<'before' | 'after', RunFilter>,
  signal?: AbortSignal,
): Promise<RunsComparison> {
  await refreshRollups(engine)
  const first = await engine.store.runMeasures(filters.before, signal)
  const second = await engine.store.runMeasures(filters.after, signal)
  const before = without(first, second)
  const after = without(second, first)
  const all = [...before, ...after]

  const example = all.some(({ exampleUsd }) => exampleUsd > 0) && !all.some(({ usd }) => usd > 0)
  const costsOf = (runs: RunMeasures[]) =>
    runs
      .filter((run) => !run.unpriced && (example || !run.exampleUsd))
      .map((run) => (example ? run.exampleUsd : run.usd))
  const costs = [costsOf(before), costsOf(after)] as const
  const tokensOf = (runs: RunMeasures[]) => runs.map(({ tokens }) => tokens)
  async function shareThat(holds: (run: RunMeasures) => boolean) {
    await pause()
    return rateChange(before.map(holds), after.map(holds))
  }
  const stops: RunsComparison['stops'] = []
  for (const reason of new Set(all.flatMap((run) => run.stops)))
    stops.push({ reason, ...(await shareThat((run) => run.stops.includes(reason))) })

  return {
    before: { runs: before.length, unpriced: before.length - costs[0].length },
    after: { runs: after.length, unpriced: after.length - costs[1].length },
    shared: first.length - before.length,
    example,
    cost: meanChange(...costs),
    errors: await shareThat(({ failures }) => failures > 0),
    tokens: meanChange(tokensOf(before), tokensOf(after)),
    stops: stops.toSorted((a, b) => (b.before.value ?? 0) - (a.before.value ?? 0)),
  }
}
