import { filterResult } from '../../guards/filter-result'
import type { Policy } from '../../policies/policy'
import { isWindowTool, readerFor, windowTool } from '../../tools/window-tool'
import { type Call, observationOf, resultOf, type Run } from '../../trace/run'

/**
 * What the loop's own result guard would have made of a call's result under another policy. `index` is the
 * observation's place in its thread. Undefined where no policy applies: a refusal, a person's edit, a fetched page.
 */
export function observeUnder({ imported }: Run, call: Call, policy: Policy, index: number) {
  const { tool, observed, iteration } = call
  const result = resultOf(call) ?? (imported && observationOf(call))
  if (!result || !observed || observed.edited || observed.unrecorded || isWindowTool(tool)) return undefined
  const { scenario: own, catalog } = iteration.turn.setup
  // None of our filters ran on a trace from elsewhere.
  const scenario = imported ? { ...own, checks: { ...own.checks, personalData: false, untrusted: false } } : own
  const reader = () => readerFor(catalog.some(isWindowTool) ? catalog : [windowTool(catalog)], index)
  return filterResult(result, { tool, scenario, policy, reader, removed: [], isError: observed.outcome !== 'ok' })
}
