import { STUB, STUB_TOKENS } from '../policies/policy'
import { textContent } from '../base/content'
import type { EventOf } from '../trace/events'
import type { Run, Turn } from '../trace/run'
import { policiesIn, policyOf } from '../scenario/tool-policies'

/** The `mask` observation policy: stubs for what has been sent in as many iterations as its tool allows, over all turns. */
export function dueMasks({ calls }: Run, { thread, setup: { scenario } }: Turn): EventOf<'context-edited'>['edits'] {
  if (!policiesIn(scenario).some(({ kind }) => kind === 'mask')) return []
  const due: number[] = []
  let sends = 0
  for (const item of thread.items.toReversed()) {
    if (item.kind === 'model') sends++
    if (item.kind !== 'observation' || item.tokens <= STUB_TOKENS) continue
    const policy = policyOf(scenario, calls.get(item.call)?.tool)
    if (policy.kind === 'mask' && sends >= policy.iterations) due.push(item.seq)
  }
  return due.toReversed().map((item) => ({ item, to: { content: textContent(STUB), tokens: STUB_TOKENS } }))
}
