import type { LanguageModelV4Message, SharedV4ProviderOptions } from '@ai-sdk/provider'
import { preview } from '../../base/format'
import { isJsonObject, type JsonObject } from '../../base/content'
import { argsOf, type ReplyPart } from '../../trace/reply'
import type { ModelChoice } from '../../scenario/model'
import { wireOf } from '../providers'
import { wellFormed } from './sent-content'
import type { SentTools } from './sent-tools'

type Assistant = Extract<LanguageModelV4Message, { role: 'assistant' }>
type Sent = Assistant['content']
type PartOf<Type> = Extract<ReplyPart, { type: Type }>

const optionsOf = (meta: JsonObject): SharedV4ProviderOptions =>
  Object.fromEntries(Object.entries(meta).flatMap(([key, value]) => (isJsonObject(value) ? [[key, value]] : [])))

/** Goes back in the provider's own form where it can, and otherwise as a line of text. */
function hostedParts(part: PartOf<'hosted'>, choice: ModelChoice, awaited: boolean): Sent {
  const { id: toolCallId, name: toolName, meta } = part
  // A code run at OpenAI names its container, and a request is refused once that has expired.
  const native = meta && choice.hostedTools?.length && toolName !== 'code_interpreter' && (meta.result || awaited)
  if (!native) {
    const result = preview(JSON.stringify(part.result), 2000)
    return [{ type: 'text', text: wellFormed(`[Ran ${toolName} with ${part.rawArgs}. Result: ${result}]`) }]
  }
  const sent: Sent = []
  if (meta.call) {
    const input = argsOf(part) ?? {}
    const providerOptions = optionsOf(meta.call)
    sent.push({ type: 'tool-call', toolCallId, toolName, input, providerExecuted: true, providerOptions })
  }
  if (meta.result) {
    const output = { type: part.isError ? 'error-json' : 'json', value: part.result } as const
    sent.push({ type: 'tool-result', toolCallId, toolName, output, providerOptions: optionsOf(meta.result) })
  }
  return sent
}

/** Chat servers each refuse the others' name for reasoning, so it goes back in the field that it came in. */
function chatReasoning(parts: ReplyPart[], choice: ModelChoice): JsonObject {
  const thoughts = parts.filter((part) => part.type === 'reasoning')
  const text = wellFormed(thoughts.map((part) => part.text).join(''))
  const { field, details } = thoughts[0]?.meta?.chat ?? {}
  if (details) return { reasoning_details: details }
  if (typeof field === 'string') return { [field]: text }
  // DeepSeek wants the field on every reply with a call, also on those that it did not write.
  return choice.provider === 'deepseek' ? { reasoning_content: text } : {}
}

/** An earlier reply as the provider wants it back. `ids` has the id to send for the call at each place in `parts`. */
export function sentReply(
  parts: ReplyPart[],
  ids: Map<number, string>,
  { choice, tools, paused }: { choice: ModelChoice; tools: SentTools; paused: boolean },
): Assistant {
  const wire = wireOf(choice)
  // Google's own adapter adds this to unsigned calls, but not the adapter for its compatible route.
  const unsigned =
    wire === 'chat' && /^(models\/)?gemini-[3-9]/.test(choice.id) && !parts.some((p) => p.type === 'call' && p.meta)
      ? { google: { thoughtSignature: 'skip_thought_signature_validator' } }
      : undefined

  const content = parts.flatMap((part, index): Sent => {
    const providerOptions = part.meta
    switch (part.type) {
      case 'text':
        if (!part.text.trim() && !part.meta?.google) return []
        return [{ type: 'text', text: wellFormed(part.text), providerOptions }]
      case 'reasoning':
        return part.meta && wire !== 'chat' ? [{ type: 'reasoning', text: part.text, providerOptions }] : []
      case 'hosted':
        return hostedParts(part, choice, paused || ids.size > 0)
      case 'call': {
        const toolName = tools.sentName(part.name)
        const { args, rawArgs } = tools.sentArgs(part)
        // The packages would quote argument text that names a prototype, rather than pass it on.
        const input = (wire === 'chat' || wire === 'responses') && !rawArgs.includes('proto') ? rawArgs : args
        const toolCallId = ids.get(index) ?? part.id
        return [{ type: 'tool-call', toolCallId, toolName, input, providerOptions: providerOptions ?? unsigned }]
      }
    }
  })
  // Providers refuse reasoning with nothing after it, and a reply with nothing in it.
  while (content.at(-1)?.type === 'reasoning') content.pop()
  if (!content.length) content.push({ type: 'text', text: '[Empty]' })
  const providerOptions = wire === 'chat' ? { openaiCompatible: chatReasoning(parts, choice) } : undefined
  return { role: 'assistant', content, providerOptions }
}
