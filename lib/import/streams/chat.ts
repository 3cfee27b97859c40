import { groupBy } from '../../base/sum'
import type { Json, JsonObject } from '../../base/content'
import { asList, objectOf, objectsOf } from '../json'
import { merged, type StreamFormat } from './stream-format'

const APPENDED = new Set([
  'content',
  'refusal',
  'reasoning',
  'reasoning_content',
  'arguments',
  'input',
  'text',
  'summary',
  'transcript',
  'annotations',
])

const foldDeltas = (deltas: JsonObject[]) => deltas.reduce((whole, delta) => merged(whole, delta, APPENDED), {})

/** Some servers give no index, or the index 0 to every call, so a name under a new id starts a call too. */
function foldCalls(deltas: JsonObject[]): JsonObject[] {
  const calls: JsonObject[][] = []
  const latest = new Map<Json, JsonObject[]>()
  for (const { index = null, ...delta } of deltas) {
    const open = latest.get(index)
    const isNamed = Boolean(objectOf(delta.function ?? delta.custom).name)
    const isNext = isNamed && (delta.id ? delta.id !== (open?.[0]?.id || delta.id) : index === null)
    if (open && !isNext) open.push(delta)
    else {
      const call = [delta]
      calls.push(call)
      latest.set(index, call)
    }
  }
  return calls.map(foldDeltas)
}

/** Mistral mixes plain text with lists of parts, and sends thinking as parts within a part. */
function foldParts(deltas: JsonObject[]): JsonObject[] {
  const parts: JsonObject[] = []
  for (const given of deltas.flatMap(({ content }) => asList(content || null))) {
    const part = typeof given === 'string' ? { type: 'text', text: given } : objectOf(given)
    const last = parts.at(-1)
    if (!last || last.type !== part.type) parts.push({ ...part })
    else if (part.type === 'thinking') last.thinking = [foldDeltas([last.thinking, part.thinking].flatMap(objectsOf))]
    else if (part.type === 'text') parts[parts.length - 1] = foldDeltas([last, part])
    else parts.push(part)
  }
  return parts
}

function foldMessage(deltas: JsonObject[]): JsonObject {
  const calls = foldCalls(deltas.flatMap(({ tool_calls }) => objectsOf(tool_calls)))
  const details = groupBy(
    deltas.flatMap(({ reasoning_details }) => objectsOf(reasoning_details)),
    ({ type, index, id }) => JSON.stringify([type, index, id]),
  )
  const said = foldDeltas(deltas.map(({ tool_calls, reasoning_details, ...rest }) => rest))
  return {
    ...said,
    role: 'assistant',
    content: deltas.some(({ content }) => Array.isArray(content)) ? foldParts(deltas) : said.content || null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(details.size > 0 && { reasoning_details: [...details.values()].map(foldDeltas) }),
  }
}

const foldChoice = (pieces: JsonObject[]): JsonObject => ({
  ...foldDeltas(pieces.map(({ delta, ...rest }) => rest)),
  message: foldMessage(pieces.map(({ delta }) => objectOf(delta))),
})

export const chatStream: StreamFormat = {
  wire: 'chat',
  isChunk: ({ object, choices }) =>
    objectsOf(choices).every(({ message }) => !message) &&
    (object === 'chat.completion.chunk' || objectsOf(choices).some(({ delta }) => delta)),
  fold(chunks) {
    const pieces = groupBy(
      chunks.flatMap(({ choices }) => objectsOf(choices)),
      ({ index }) => index ?? 0,
    )
    const choices = [...pieces.values()].map(foldChoice)
    const fields = chunks.reduce<JsonObject>((whole, { choices: _, ...rest }) => merged(whole, rest), {})
    // Groq and Moonshot keep the usage in places of their own.
    const usage = fields.usage ?? objectOf(fields.x_groq).usage ?? choices[0]?.usage ?? null
    const error = fields.error ?? choices[0]?.error
    return {
      body: { ...fields, object: 'chat.completion', choices, usage, ...(error && { error }) },
      isWhole: choices.length > 0 && choices.every(({ finish_reason }) => finish_reason),
    }
  },
}
