import { countParts } from '../cost/count-tokens'
import { rank } from '../tools/documents/rank'
import { textContent, textOf } from '../base/content'
import type { Run, Thread, Turn } from '../trace/run'
import { type Loop, record, withoutSecrets } from './loop'
import { STUB, STUB_TOKENS } from '../policies/policy'
import type { EventOf } from '../trace/events'
import { policiesIn, policyOf } from '../scenario/tool-policies'

export function countedText(text: string) {
  const content = textContent(text)
  return { content, tokens: countParts(content) }
}

export function beginTurn(loop: Pick<Loop, 'run' | 'clock' | 'redactor'>, thread: Thread, message: string): void {
  const { value, removed } = withoutSecrets(loop, thread, message)
  record(loop, thread, { type: 'turn-started', ...countedText(value), removed })
}

/** Memories go in as a message and not into the system prompt, which would break the cache and every signature. */
export function packContext(loop: Loop, { thread, started, setup: { scenario } }: Turn): void {
  if (thread.parent || scenario.retrieve === 0) return record(loop, thread, { type: 'context-packed', memories: null })
  const own = scenario.data.memories.filter((memory) => memory.user === scenario.user).map((memory) => memory.text)
  const found = rank(own, textOf(started.content)).slice(0, scenario.retrieve)
  const text = ["Retrieved from the user's memory:", ...found.map((memory) => `- ${JSON.stringify(memory)}`)].join('\n')
  const memories = { found: found.length, ...(found.length > 0 ? countedText(text) : { content: [], tokens: 0 }) }
  record(loop, thread, { type: 'context-packed', memories })
}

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
