import { sumOf } from '../../base/sum'
import { type Content, type Json, type JsonObject, type Part, textOf } from '../../base/content'
import { argsOf, callId, type ReplyPart } from '../../trace/reply'
import type { ContextItem, Run } from '../../trace/run'

/* Messages as OpenTelemetry's GenAI conventions write them. */

const CHARACTERS_PER_TOKEN = 4

function partOf(part: Part): JsonObject {
  if (part.type === 'text') return { type: 'text', content: part.text }
  if (part.type === 'image') return { type: 'blob', modality: 'image', mime_type: part.mediaType, content: part.base64 }
  return { type: part.label, value: part.value }
}

export const resultJsonOf = (content: Content): Json =>
  content.every(({ type }) => type === 'text') ? textOf(content) : content.map(partOf)

/** The provider's id for a call, or ours where it gave none. */
export const sentId = (run: Run, call: string): string => run.calls.get(call)?.request.id || call

export function replyMessage(parts: readonly ReplyPart[], seq: number): JsonObject {
  const written = parts.flatMap((part, index): JsonObject[] => {
    if ('text' in part) return part.text ? [{ type: part.type, content: part.text }] : []
    const id = part.id || callId(seq, index)
    const name = part.name
    const args = argsOf(part) ?? part.rawArgs
    if (part.type === 'call') return [{ type: 'tool_call', id, name, arguments: args }]
    const response = { type: name, [part.isError ? 'error' : 'result']: part.result }
    return [
      { type: 'server_tool_call', id, name, server_tool_call: { type: name, arguments: args } },
      { type: 'server_tool_call_response', id, server_tool_call_response: response },
    ]
  })
  return { role: 'assistant', parts: written }
}

export const userMessage = (content: Content): JsonObject => ({ role: 'user', parts: content.map(partOf) })

function itemMessage(run: Run, item: ContextItem): JsonObject {
  if (item.kind === 'model') return replyMessage(item.parts, item.seq)
  if (item.kind !== 'observation') return userMessage(item.content)
  const result = { type: 'tool_call_response', id: sentId(run, item.call), response: resultJsonOf(item.content) }
  return { role: 'tool', parts: [{ ...result, name: item.name, ...(item.isError && { is_error: true }) }] }
}

const written = new WeakMap<ContextItem, string>()

/** An item's message as JSON, which every later call repeats. Empty where a trace lacks it. */
export function itemJson(run: Run, item: ContextItem): string {
  const json = written.get(item) ?? (run.events[item.seq]?.unrecorded ? '' : JSON.stringify(itemMessage(run, item)))
  written.set(item, json)
  return json
}

/** About how many characters the contexts of all model calls come to, without writing them out. */
export function contextsSize(run: Run): number {
  const seen = new Map<readonly ContextItem[], { count: number; size: number }>()
  return sumOf(run.decisions, ({ items, itemCount, system, tools }) => {
    const before = seen.get(items) ?? { count: 0, size: 0 }
    const size = before.size + sumOf(items.slice(before.count, itemCount), (item) => itemJson(run, item).length)
    seen.set(items, { count: itemCount, size })
    return size + system.text.length + sumOf(tools, ({ tokens }) => tokens * CHARACTERS_PER_TOKEN)
  })
}
