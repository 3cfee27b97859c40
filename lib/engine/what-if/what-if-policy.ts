import { countTool } from '../../cost/count-tokens'
import { type Resized, resizedBy, type Size } from '../../cost/what-if/resized'
import { groupBy } from '../../base/sum'
import { checkedPolicy } from '../../policies/pick'
import { limitOf, type Policy, STUB_TOKENS } from '../../policies/policy'
import { pageCountIn } from '../../policies/window'
import { readerFor } from '../../tools/window-handle'
import { isWindowTool, windowTool } from '../../tools/window-tool'
import { textOf } from '../../base/content'
import { type Call, observationOf, resultOf, type Run } from '../../trace/run'
import type { UnderPolicy } from '../answer-schemas'
import { lossesIn, type Shown } from './removed-text'
import { filterResult } from '../../guards/filter-result'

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
  const reader = readerFor(catalog, index)
  return filterResult(result, { tool, scenario, policy, reader, removed: [], isError: observed.outcome !== 'ok' })
}

type Changed = Map<Call, { text: string; size: Size }>

const threadsOf = (run: Run) => groupBy([...run.calls.values()], (call) => call.iteration.turn.thread)

function changedBy(run: Run, policy: Policy, tool: string | undefined): Changed {
  const changed: Changed = new Map()
  const rewrites = policy.kind === 'pick' || policy.kind === 'compact'
  for (const calls of threadsOf(run).values())
    for (const [index, call] of calls.entries()) {
      const { observed, request } = call
      if (!observed || (tool ?? request.name) !== request.name) continue
      // Most results are short and were shown whole, and need not be counted again.
      if (!rewrites && (run.imported || !observed.content) && observed.tokens <= limitOf(policy)) continue
      const shown = observeUnder(run, call, policy, index)
      if (!shown) continue
      const text = textOf(shown.content)
      // A run under this very window already holds the fetches that its model made.
      const isPaged = policy.kind === 'window' && text !== textOf(observationOf(call) ?? [])
      changed.set(call, { text, size: { tokens: shown.tokens, pages: isPaged ? pageCountIn(text) : undefined } })
    }
  return changed
}

function resizedFrom(run: Run, policy: Policy, tool: string | undefined, changed: Changed): Resized {
  const { catalog } = run.main.setup
  const adds = policy.kind === 'window' && (tool === undefined || catalog.some(({ name }) => name === tool))
  const resized = resizedBy(run.calls.values(), policy, tool, (call) => changed.get(call)?.size)
  return { ...resized, added: adds ? countTool(windowTool(catalog)) : undefined }
}

/** The sizes alone, with no search for lost text. */
export const resizedUnder = (run: Run, policy: Policy): Resized =>
  resizedFrom(run, policy, undefined, changedBy(run, policy, undefined))

/** Applies a policy to a run's stored results, for one tool or all, as the loop would have. */
export function underPolicy(run: Run, { policy: text, tool }: { policy: string; tool?: string }): UnderPolicy {
  const policy = checkedPolicy(text)
  const sends = policy.kind === 'mask' ? policy.iterations : Infinity
  const changed = changedBy(run, policy, tool)
  const shown: Shown = (call) => {
    // Without a window there would have been no pages to fetch.
    if (isWindowTool(call.tool) && tool === undefined && policy.kind !== 'window') return { text: '', sends }
    if ((tool ?? call.request.name) !== call.request.name) return undefined
    const { text: after, size = call.observed } = changed.get(call) ?? {}
    return { text: after, sends: (size?.tokens ?? 0) > STUB_TOKENS ? sends : Infinity }
  }
  const mayLose = (changed.size > 0 && policy.kind !== 'compact') || policy.kind === 'mask'
  const losses = mayLose ? [...threadsOf(run).keys()].flatMap((thread) => lossesIn(thread, shown)) : []
  return { observations: resizedFrom(run, policy, tool, changed), losses: losses.toSorted((a, b) => a.seq - b.seq) }
}
