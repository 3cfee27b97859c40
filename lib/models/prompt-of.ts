import type { LanguageModelV4Prompt, LanguageModelV4ToolResultPart } from '@ai-sdk/provider'
import { textContent } from '../trace/content'
import type { Context } from '../trace/context'
import { callId } from '../trace/reply'
import { modelName, type ModelChoice } from '../trace/setup/model'
import { PROVIDERS } from './providers'
import { toolOutput, userContent, wellFormed } from './sent-content'
import { sentReply } from './sent-reply'
import type { SentTools } from './sent-tools'

const PORTABLE_ID = /^[\w-]{1,40}$/
const UNOBSERVED = { content: textContent('No result was recorded for this call.'), isError: true }

/** Nine letters and digits, the one form that Mistral's templates accept. */
const derivedId = (seq: number, index: number) =>
  `c${seq.toString(36).padStart(5, '0')}${index.toString(36).padStart(3, '0')}`

/** Each call is followed by exactly one result. A message depends only on what came before it, as caches need. */
export function promptOf({ system, items }: Context, choice: ModelChoice, tools: SentTools): LanguageModelV4Prompt {
  const { wire } = PROVIDERS[choice.provider]
  const observations = new Map(items.flatMap((item) => (item.kind === 'observation' ? [[item.call, item]] : [])))
  const usedIds = new Set<string>()
  const prompt: LanguageModelV4Prompt = system.text.trim() ? [{ role: 'system', content: wellFormed(system.text) }] : []

  for (const item of items) {
    if (item.kind === 'observation') continue
    if (item.kind !== 'model') {
      prompt.push({ role: 'user', content: userContent(item.content) })
      continue
    }
    // Some chat servers keep a name or a signature in their ids, and need them back however they look.
    const ownIds = wire === 'chat' && item.signedFor.startsWith(`${modelName(choice)} `)
    const ids = new Map<number, string>()
    const results: LanguageModelV4ToolResultPart[] = []
    for (const [index, part] of item.parts.entries()) {
      if (part.type !== 'call') continue
      const usable = (PORTABLE_ID.test(part.id) || (ownIds && part.id.trim())) && !usedIds.has(part.id)
      let id = usable ? part.id : derivedId(item.seq, index)
      while (usedIds.has(id)) id += 'x'
      usedIds.add(id)
      ids.set(index, id)
      const { content, isError } = observations.get(callId(item.seq, index)) ?? UNOBSERVED
      const output = toolOutput(content, isError, wire)
      results.push({ type: 'tool-result', toolCallId: id, toolName: tools.sentName(part.name), output })
    }
    prompt.push(sentReply(item.parts, ids, { choice, tools, paused: item === items.at(-1) }))
    if (results.length) prompt.push({ role: 'tool', content: results })
  }
  return prompt
}
