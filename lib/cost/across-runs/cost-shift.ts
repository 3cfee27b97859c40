import { sumOf } from '../../base/sum'
import type { CostShift } from '../../trace/listing/spend'

export interface RunCost {
  at: number
  usd: number
}

/** Less than this may be chance, as every moment is tried: runs on each side, and standard errors between the two sides. */
const FEWEST_RUNS = 3
const LEAST_T = 5
const LEAST_FACTOR = 1.25

const meanOf = (runs: RunCost[]) => ({ runs: runs.length, usd: sumOf(runs, ({ usd }) => usd) / runs.length })

/** The moment that best parts cheaper runs from costlier ones, if that is clear. Costs are skewed, so it goes by their logarithms. */
export function costShiftOf(given: readonly RunCost[]): CostShift | null {
  const runs = given.filter(({ usd }) => usd > 0).toSorted((a, b) => a.at - b.at)
  const count = runs.length
  const mean = sumOf(runs, ({ usd }) => Math.log(usd)) / count
  const squares = sumOf(runs, ({ usd }) => (Math.log(usd) - mean) ** 2)
  let best = { place: 0, explained: 0, sum: 0 }
  let sum = 0
  for (const [place, { at, usd }] of runs.entries()) {
    const explained = (sum ** 2 * count) / (place * (count - place))
    const isSplit = Math.min(place, count - place) >= FEWEST_RUNS && at !== runs[place - 1]?.at
    if (isSplit && explained > best.explained) best = { place, explained, sum }
    sum += Math.log(usd) - mean
  }
  const { place, explained } = best
  if (place === 0 || explained * (count - 2) < LEAST_T ** 2 * (squares - explained)) return null

  const before = meanOf(runs.slice(0, place))
  const after = meanOf(runs.slice(place))
  const factor = best.sum > 0 ? before.usd / after.usd : after.usd / before.usd
  return factor >= LEAST_FACTOR ? { at: runs[place]?.at ?? 0, before, after } : null
}
