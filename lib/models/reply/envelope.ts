import { tierIn } from '../../trace/charge-of'
import { JsonObject, type Json } from '../../base/content-schema'
import { at, textAt } from '../../base/json-path'

/** What a stream says around the parts of its reply, read from the provider's own chunks. */
export interface Envelope {
  id?: string
  model?: string
  /** The provider's own word. */
  finish?: string
  /** The word of the provider behind a router, or Gemini's explanation. */
  finishDetail?: string
  usage?: JsonObject
  /** The provider's own word for how the call was served. */
  tier?: string
  /** The first chunk that held an error. */
  error?: unknown
  /** On the chat wire: the field that reasoning came in, and OpenRouter's signed form of it. */
  reasoningField?: string
  reasoningDetails: JsonObject[]
}

const objectOf = (value: unknown): JsonObject | undefined => (value ? JsonObject.safeParse(value).data : undefined)

/** OpenRouter streams each detail in pieces, and wants it back whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1)
  if (!last || last.type !== piece.type || last.index !== piece.index || 'data' in piece || last.signature) {
    details.push(piece)
    return
  }
  for (const [key, value] of Object.entries(piece)) {
    const joins = key === 'text' || key === 'summary'
    last[key] = joins ? (textAt(last, key) ?? '') + (textAt(piece, key) ?? '') : (value ?? last[key] ?? null)
  }
}

/** The four wires' field names do not clash, so one reading serves them all. */
export function readChunk(envelope: Envelope, chunk: unknown): void {
  const body = at(chunk, 'response') ?? objectOf(at(chunk, 'message')) ?? chunk
  const choice = at(chunk, 'choices', 0) ?? at(chunk, 'candidates', 0)
  envelope.id ??= textAt(body, 'id') ?? textAt(body, 'responseId')
  envelope.model ??= textAt(body, 'model') ?? textAt(body, 'modelVersion')
  envelope.finish =
    textAt(choice, 'finish_reason') ??
    textAt(choice, 'finishReason') ??
    textAt(chunk, 'promptFeedback', 'blockReason') ??
    textAt(chunk, 'delta', 'stop_reason') ??
    textAt(body, 'incomplete_details', 'reason') ??
    textAt(chunk, 'type')?.match(/^response\.(completed|incomplete|failed)$/)?.[1] ??
    envelope.finish
  envelope.finishDetail ??= textAt(choice, 'native_finish_reason') ?? textAt(choice, 'finishMessage')

  envelope.tier = tierIn(body) ?? envelope.tier

  // Each report is a running total that may leave fields out: merge, never add.
  const usage = objectOf(at(body, 'usage') ?? at(chunk, 'usageMetadata') ?? at(chunk, 'x_groq', 'usage'))
  for (const [key, value] of Object.entries<Json>(usage ?? {})) if (value !== null) (envelope.usage ??= {})[key] = value

  const error = at(body, 'error') ?? at(choice, 'error') ?? (at(chunk, 'type') === 'error' ? chunk : undefined)
  if (error) envelope.error ??= { error }

  const delta = at(choice, 'delta')
  envelope.reasoningField ??= ['reasoning_content', 'reasoning'].find((field) => textAt(delta, field))
  const details = at(delta, 'reasoning_details')
  if (Array.isArray(details)) for (const piece of details) addDetail(envelope.reasoningDetails, objectOf(piece) ?? {})
}
