import { plural } from '../base/format'

const WORDS = { added: 'added', replaced: 'updated', unchanged: 'already here' }

/** Such as "2 runs added, 1 run already here". */
export const outcomeWords = (runs: readonly { outcome: string }[]): string =>
  Object.entries(WORDS)
    .flatMap(([outcome, word]) => {
      const { length } = runs.filter((run) => run.outcome === outcome)
      return length > 0 ? `${plural(length, 'run')} ${word}` : []
    })
    .join(', ')

/** Several files may give one run. It is told once, by the first of them that changed it. */
export function distinctRuns<Run extends { id: string; outcome: string }>(runs: readonly Run[]): Run[] {
  const byId = new Map<string, Run>()
  for (const run of runs) if ((byId.get(run.id)?.outcome ?? 'unchanged') === 'unchanged') byId.set(run.id, run)
  return [...byId.values()]
}
