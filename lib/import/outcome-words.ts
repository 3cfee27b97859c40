import { plural } from '../text/format'

const WORDS = { added: 'added', replaced: 'updated', unchanged: 'already here' }

/** Such as "2 runs added, 1 run already here". */
export const outcomeWords = (runs: readonly { outcome: string }[]): string =>
  Object.entries(WORDS)
    .flatMap(([outcome, word]) => {
      const { length } = runs.filter((run) => run.outcome === outcome)
      return length > 0 ? `${plural(length, 'run')} ${word}` : []
    })
    .join(', ')
