import { DAY_MS } from '../../../base/utc-day'
import { slotOf, UNTIMED } from '../../../trace/listing/rollup'

/*
 * The rollups of all runs, added up into a cell for each quarter of an hour and again for each day in UTC. Any range of
 * quarter hours is then its whole days and its two ends. Cells change in the transaction that changes their runs.
 *
 * A run that pays in several cells of a range is counted once. For that, a count's cell is also keyed by `previous`, the
 * last earlier quarter hour in which its runs added to that count, and is used only if that lies before the range.
 */

/** Where untimed spend is added up: the day before any that a date can hold. */
export const UNTIMED_SLOT = -(1e8 + 1) * DAY_MS
/** The `previous` of amounts, and of runs that were not counted before. */
export const NEVER = UNTIMED_SLOT - 1
/** The key, or the subject, that stands for all of them. Every other key is JSON. */
export const ALL = ''

export const spendSlotOf = (at: number): number => (at === UNTIMED ? UNTIMED_SLOT : slotOf(at))

const MONEY = ['tokens', 'usd', 'exampleUsd'] as const
export const PAID_FIGURES = [
  ...MONEY,
  'runs',
  'realRuns',
  'exampleRuns',
  'unpriced',
  'estimated',
  'realEstimated',
] as const
export const TOTAL_FIGURES = [...MONEY, 'unpriced', 'estimated'] as const
export const TOOL_FIGURES = [
  ...MONEY,
  'unpriced',
  'calls',
  'failures',
  'timed',
  'ms',
  'sized',
  'size',
  'inAgentsTokens',
  'inAgentsUsd',
] as const

export type Figure = (typeof PAID_FIGURES | typeof TOOL_FIGURES)[number] | 'turns'

export interface SumTable {
  name: string
  figures: readonly Figure[]
}

/** By when it was paid. A subject is what spend is grouped by: `model`, `tool`, `@owner` or a label's key. */
export const SPEND_SUMS: SumTable = { name: 'spend_sums', figures: PAID_FIGURES }
/** By when the run started. The subjects are `total`, `stop` and `tool`. */
export const RUN_SUMS: SumTable = { name: 'run_sums', figures: [...TOOL_FIGURES, 'estimated', 'turns'] }

/** Fractions are kept as whole numbers of a tiny unit, so that taking a run away leaves no rounding error behind. */
const UNITS: Partial<Record<Figure, number>> = { usd: 1e12, exampleUsd: 1e12, inAgentsUsd: 1e12, ms: 1e6 }
export const unitsIn = (figure: Figure): number => UNITS[figure] ?? 1

export const CELL_KEY = 'subject, experiment, span, at, key, previous'

/** `span` is a cell's length in milliseconds. `parts` is how many things were added to it, and at 0 it is deleted. */
export const SUM_TABLES = [SPEND_SUMS, RUN_SUMS].map(
  (table) => `CREATE TABLE ${table.name} (
    subject TEXT NOT NULL, experiment INTEGER NOT NULL, span INTEGER NOT NULL, at BIGINT NOT NULL, key TEXT NOT NULL,
    previous BIGINT NOT NULL, parts BIGINT NOT NULL,
    ${table.figures.map((figure) => `"${figure}" DOUBLE PRECISION NOT NULL`).join()},
    PRIMARY KEY (${CELL_KEY})
  ) WITHOUT ROWID`,
)
