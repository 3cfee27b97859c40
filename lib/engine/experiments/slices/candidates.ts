import { textOf } from '../../../base/content'
import { pause } from '../../../base/pause'
import { sumOf } from '../../../base/sum'
import { billOf } from '../../../cost/bill'
import { whatIf } from '../../../cost/what-if/what-if'
import { windowRange } from '../../../cost/what-if/window-range'
import { policyFor } from '../../../experiments/compare/from-run'
import { itemAt } from '../../../experiments/selection/selection'
import type { Candidate, Proposal } from '../../../experiments/slices/proposal'
import { usedFieldsOf } from '../../../experiments/slices/used-fields'
import { LEAST_SAVING } from '../../../experiments/verdict/finding'
import { readJson } from '../../../policies/pick'
import { readPolicy } from '../../../policies/policy'
import { isExample } from '../../../trace/listing/listing'
import { type Call, observationOf, resultOf, type Run } from '../../../trace/run'
import { underPolicy } from '../../what-if/what-if-policy'

const WINDOWS = [200, 500, 1000, 2000, 5000, 10_000]
const MOST_WINDOWS = 3

export const callsTo = (run: Run, tool: string): Call[] =>
  [...run.calls.values()].filter(({ request, observed }) => request.name === tool && observed && !observed.unrecorded)

/** The policies that are worth pricing. A window is at most half of a large result, since a fetch brings a second page. */
function policiesFor(calls: Call[]): Omit<Candidate, 'saved' | 'lossy'>[] {
  const sizes = calls.map(({ observed }) => observed?.tokens ?? 0).toSorted((a, b) => a - b)
  const large = sizes[Math.floor(sizes.length * 0.9)] ?? 0
  const windows = WINDOWS.filter((size) => size <= large / 2).slice(-MOST_WINDOWS)
  const used = usedFieldsOf(calls)
  const pick = used && { name: 'pick', kind: 'pick' as const, policy: `pick:${used.expression}`, fields: used.fields }
  const isJson = calls.some((call) => readJson(textOf(resultOf(call) ?? observationOf(call) ?? [])) !== undefined)
  return [
    ...(pick && typeof readPolicy(pick.policy) !== 'string' ? [pick] : []),
    ...(isJson ? [{ name: 'compact', kind: 'compact' as const, policy: 'compact' }] : []),
    ...windows.map((size) => ({ name: `window:${size}`, kind: 'window' as const, policy: `window:${size}` })),
  ]
}

/** Slices of one tool, each with what it would have saved in these runs. One that saves and drops nothing used comes first. */
export async function candidatesOf(runs: Run[], tool: string): Promise<Pick<Proposal, 'unit' | 'bill' | 'candidates'>> {
  const calls = runs.flatMap((run) => callsTo(run, tool))
  const billed = runs.map((run) => ({ run, bill: billOf(run) }))
  const hasExample = runs.map(({ decisions }) => decisions.some(isExample))
  const isPriced = billed.every(({ bill }) => bill.costUsd) && new Set(hasExample).size === 1
  const amount = (of: { tokens: number; costUsd: number | null }) => (isPriced ? (of.costUsd ?? 0) : of.tokens)
  const total = sumOf(billed, ({ bill }) => amount(bill))

  const candidates: Candidate[] = []
  for (const { policy, ...named } of policiesFor(calls)) {
    const candidate = { ...named, policy: policyFor(itemAt(calls, 0), policy), saved: 0, lossy: 0 }
    for (const { run, bill } of billed) {
      await pause()
      const { observations, losses } = underPolicy(run, { policy, tool })
      const changed = windowRange(bill, { observations })?.oneFetch ?? whatIf(bill, { observations })
      candidate.saved += amount(bill) - amount(changed)
      candidate.lossy += Number(losses.length > 0)
    }
    candidates.push(candidate)
  }
  const isSafe = ({ saved, lossy }: Candidate) => Number(lossy === 0 && saved >= total * LEAST_SAVING)
  return {
    unit: isPriced ? (hasExample[0] ? 'example' : 'usd') : 'tokens',
    bill: total,
    candidates: candidates.toSorted((a, b) => isSafe(b) - isSafe(a) || b.saved - a.saved),
  }
}
