import { compareText } from '../../../base/compare-text'
import { pause } from '../../../base/pause'
import { tidy } from '../../../cost/prices/cost-of'
import type { SpendRow } from '../../../store/run-store'
import { costliestFirst } from '../../../trace/listing/rollup'
import { COUNT_OF_PRICE, NOTHING_PAID, type Paid, type Spend } from '../../../trace/listing/spend'

const ROWS_PER_STEP = 5000
export const MOST_GROUPS = 200

export type SpendFigures = Pick<Spend, 'total' | 'groups' | 'others' | 'periods' | 'untimed'>

export const partOf = ({ tokens, usd, exampleUsd }: Paid = NOTHING_PAID) => ({ tokens, usd, exampleUsd })

const NO_RUN = { runs: -1, realRuns: -1, exampleRuns: -1, unpriced: -1, estimated: -1, realEstimated: -1 }

/** `last` is the last run that was added to each count, since a run has many rows and is counted once. */
const newTally = () => ({ ...NOTHING_PAID, last: { ...NO_RUN } })

type Tally = ReturnType<typeof newTally>

function count(tally: Tally, figure: keyof typeof NO_RUN, run: number): void {
  if (tally.last[figure] !== run) tally[figure]++
  tally.last[figure] = run
}

function add(tally: Tally, [run, , , price, estimated, tokens, usd]: SpendRow): void {
  count(tally, 'runs', run)
  count(tally, COUNT_OF_PRICE[price], run)
  if (estimated > 0) count(tally, 'estimated', run)
  if (estimated > 0 && price === 'real') count(tally, 'realEstimated', run)
  tally.tokens += tokens
  if (price === 'example') tally.exampleUsd += usd
  else tally.usd += usd
}

/** Adds up the rows that have the same key. */
export async function tally<Key>(rows: readonly SpendRow[], keyOf: (row: SpendRow) => Key): Promise<Map<Key, Paid>> {
  const tallies = new Map<Key, Tally>()
  let added = 0
  for (const row of rows) {
    if (++added % ROWS_PER_STEP === 0) await pause()
    const key = keyOf(row)
    let own = tallies.get(key)
    if (!own) tallies.set(key, (own = newTally()))
    add(own, row)
  }
  const sums = new Map<Key, Paid>()
  for (const [key, { last: _, ...paid }] of tallies)
    sums.set(key, { ...paid, usd: tidy(paid.usd), exampleUsd: tidy(paid.exampleUsd) })
  return sums
}

export const totalOf = async (rows: readonly SpendRow[]): Promise<Paid> =>
  (await tally(rows, () => 0)).get(0) ?? NOTHING_PAID

/** The costliest first. */
export const rankedGroups = (groups: Map<string, Paid>): Spend['groups'] =>
  [...groups]
    .map(([key, paid]) => ({ key, ...paid }))
    .toSorted((a, b) => costliestFirst(a, b) || compareText(a.key, b.key))
