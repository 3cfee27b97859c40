import type { LanguageModelV4Prompt, LanguageModelV4ToolResultPart } from '@ai-sdk/provider'
import { textContent } from '../../base/content'
import type { Context } from '../../trace/context'
import { callId } from '../../trace/reply'
import type { ContextItem } from '../../trace/run'
import { modelName, type ModelChoice } from '../../scenario/model'
import { wireOf } from '../providers'
import { toolOutput, userContent, wellFormed } from './sent-content'
import { sentReply } from './sent-reply'
import type { SentTools } from './sent-tools'

const PORTABLE_ID = /^[\w-]{1,40}$/
const UNOBSERVED = { content: textContent('No result was recorded for this call.'), isError: true }

/** Nine letters and digits, the one form that Mistral's templates accept. */
const derivedId = (seq: number, index: number) =>
  `c${seq.toString(36).padStart(5, '0')}${index.toString(36).padStart(3, '0')}`

/** The messages that some items were turned into. */
interface Written {
  choice: ModelChoice
  tools: SentTools
  items: ContextItem[]
  messages: LanguageModelV4Prompt
  usedIds: Set<string>
}

/** Each call is followed by exactly one result. Returns false if later items could change these messages. */
function addMessages({ choice, tools, messages, usedIds }: Written, items: ContextItem[]): boolean {
  const wire = wireOf(choice)
  const observations = new Map(items.flatMap((item) => (item.kind === 'observation' ? [[item.call, item]] : [])))
  let isSettled = items.at(-1)?.kind !== 'model'

  for (const item of items) {
    if (item.kind === 'observation') continue
    if (item.kind !== 'model') {
      messages.push({ role: 'user', content: userContent(item.content) })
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
      const observation = observations.get(callId(item.seq, index))
      isSettled &&= observation !== undefined
      const output = toolOutput(observation ?? UNOBSERVED, wire)
      results.push({ type: 'tool-result', toolCallId: id, toolName: tools.sentName(part.name), output })
    }
    messages.push(sentReply(item.parts, ids, { choice, tools, paused: item === items.at(-1) }))
    if (results.length) messages.push({ role: 'tool', content: results })
  }
  return isSettled
}

/** Only a memo: what was last written for a thread, under its first item. */
const lastWritten = new WeakMap<object, Written>()

/** A message depends only on what came before it, as caches need, so a request reuses the previous one's messages. */
export function promptOf({ system, items }: Context, choice: ModelChoice, tools: SentTools): LanguageModelV4Prompt {
  const key = items[0] ?? items
  const last = lastWritten.get(key)
  const goesOn = last?.choice === choice && last.tools === tools && last.items.every((item, at) => item === items[at])
  const written: Written = goesOn ? last : { choice, tools, items: [], messages: [], usedIds: new Set() }
  lastWritten.delete(key)
  if (addMessages(written, items.slice(written.items.length))) lastWritten.set(key, { ...written, items: [...items] })

  const opening: LanguageModelV4Prompt = system.text.trim()
    ? [{ role: 'system', content: wellFormed(system.text) }]
    : []
  return opening.concat(written.messages)
}
