import { countTool } from '../cost/count-tokens'
import { type Resized, resizedBy } from '../cost/resized'
import { groupBy } from '../cost/sum'
import { checkedPolicy } from '../text/pick'
import { limitOf, STUB_TOKENS } from '../text/policy'
import { isWindowTool, windowTool } from '../tools/window-tool'
import { textOf } from '../trace/content'
import type { Call, Run } from '../trace/run'
import { type Loss, lossesIn, type Shown } from './lost-text'
import { observeUnder } from './observe-under'

export interface UnderPolicy {
  observations: Resized
  /** In the order of the run. */
  losses: Loss[]
}

/** Applies a policy to a run's stored results, for one tool or all, as the loop would have. */
export function underPolicy(run: Run, { policy: text, tool }: { policy: string; tool?: string }): UnderPolicy {
  const policy = checkedPolicy(text)
  const sends = policy.kind === 'mask' ? policy.iterations : Infinity
  const threads = groupBy([...run.calls.values()], (call) => call.iteration.turn.thread)
  const changed = new Map<Call, { text: string; tokens: number }>()
  for (const calls of threads.values())
    for (const [index, call] of calls.entries()) {
      const { observed, request } = call
      if (!observed || (tool ?? request.name) !== request.name) continue
      // Most results are short and were shown whole, and need not be counted again.
      if (policy.kind !== 'pick' && (run.imported || !observed.content) && observed.tokens <= limitOf(policy)) continue
      const shown = observeUnder(run, call, policy, index)
      if (shown) changed.set(call, { text: textOf(shown.content), tokens: shown.tokens })
    }

  const shown: Shown = (call) => {
    // Without a window there would have been no pages to fetch.
    if (isWindowTool(call.tool) && tool === undefined && policy.kind !== 'window') return { text: '', sends }
    if ((tool ?? call.request.name) !== call.request.name) return undefined
    const { text: after, tokens = call.observed?.tokens ?? 0 } = changed.get(call) ?? {}
    return { text: after, sends: tokens > STUB_TOKENS ? sends : Infinity }
  }
  const mayLose = changed.size > 0 || policy.kind === 'mask'
  const losses = mayLose ? [...threads.keys()].flatMap((thread) => lossesIn(thread, shown)) : []

  const { catalog } = run.main.setup
  const adds = policy.kind === 'window' && (tool === undefined || catalog.some(({ name }) => name === tool))
  const resized = resizedBy(run.calls.values(), policy, tool, (call) => changed.get(call)?.tokens)
  return {
    observations: { ...resized, added: adds ? countTool(windowTool(catalog)) : undefined },
    losses: losses.toSorted((a, b) => a.seq - b.seq),
  }
}
