import { sumOf } from '../../base/sum'
import {
  type AdviceCase,
  type AdviceRollup,
  type Cause,
  causeKey,
  type Saving,
} from '../../trace/listing/advice-rollup'
import { mapInSteps, type Steps } from '../steps'

export interface Saved {
  count: number
  tokens: number
  usd: number
  exampleUsd: number
}

/** A run's case, narrowed to the periods asked for and the tools that are still unused. */
interface RunCase {
  id: string
  source: string
  found: AdviceCase
  savings: Saving[]
  saved: Saved
  tools?: string[]
}

/** One cause in all the runs that show it. `source` and the cause's `detail` are those of the first run. */
export interface Merged extends Cause, Saved {
  source: string
  /** The largest saving first. */
  runs: RunCase[]
  /** Those that met the error, or that none of the runs called. */
  tools: string[]
}

/** How often a cause must have been seen to be a pattern. Unused tools are seen once in each model call. */
const LEAST_SEEN: Partial<Record<Cause['kind'], number>> = { 'repeated-error': 3, 'unused-tools': 10 }
export const isPattern = ({ kind, count }: Pick<Merged, 'kind' | 'count'>): boolean => count >= (LEAST_SEEN[kind] ?? 0)

const largestFirst = (a: Saved, b: Saved) => b.usd - a.usd || b.exampleUsd - a.exampleUsd || b.tokens - a.tokens

/** `share` is the part of the savings that stands. */
export function savedBy(savings: readonly Saving[], share = 1): Saved {
  const saved = { count: 0, tokens: 0, usd: 0, exampleUsd: 0 }
  for (const saving of savings) {
    saved.count += saving[2]
    saved.tokens += Math.round(saving[3] * share)
    saved.usd += saving[4] * share
    saved.exampleUsd += saving[5] * share
  }
  return saved
}

export const stepsOf = (savings: readonly Saving[]): number[] =>
  savings.flatMap(([, step]) => step ?? []).toSorted((a, b) => a - b)

function merge(all: [RunCase, ...RunCase[]]): Merged {
  const runs = all.toSorted((a, b) => largestFirst(a.saved, b.saved))
  const { found, source } = runs[0] ?? all[0]
  const { kind, tool, command, subject, detail } = found
  const sum = (figure: keyof Saved) => sumOf(runs, ({ saved }) => saved[figure])
  const saved = { count: sum('count'), tokens: sum('tokens'), usd: sum('usd'), exampleUsd: sum('exampleUsd') }
  const tools = [...new Set(runs.flatMap((run) => run.tools ?? []))]
  return { kind, tool, command, subject, detail, ...saved, source, runs, tools }
}

/** The patterns in some runs' periods of spend, the largest saving first. A tool is unused only if none of the runs called it. */
export function* mergeCases(
  rollups: readonly [id: string, advice: AdviceRollup][],
  isInRange?: (at: number) => boolean,
): Steps<Merged[]> {
  const called = new Set<string>()
  for (const [, advice] of rollups) for (const tool of advice.called) called.add(tool)
  const byCause = new Map<string, [RunCase, ...RunCase[]]>()
  yield* mapInSteps(rollups, ([id, { source, cases }]) => {
    for (const found of cases) {
      const unused = found.shares?.filter(([tool]) => !called.has(tool))
      const savings = isInRange ? found.savings.filter(([at]) => isInRange(at)) : found.savings
      if (savings.length === 0 || unused?.length === 0) continue
      const saved = savedBy(savings, unused && sumOf(unused, ([, share]) => share))
      const run = { id, source, found, savings, saved, tools: found.tools ?? unused?.map(([tool]) => tool) }
      const key = causeKey(found)
      if (!byCause.get(key)?.push(run)) byCause.set(key, [run])
    }
  })
  return (yield* mapInSteps(byCause.values(), merge)).filter(isPattern).toSorted(largestFirst)
}
