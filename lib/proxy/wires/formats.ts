import { type JsonObject, objectsOf } from '../../base/content'
import type { Wire } from '../send'
import { anthropic } from './anthropic'
import { chat } from './chat'
import { gemini } from './gemini'
import { inputOf, responses } from './responses'
import type { WireFormat } from './wire-format'

export const FORMATS: Record<Wire, WireFormat> = { chat, responses, anthropic, gemini }

/** A request's messages, as they are written. */
export const itemsIn = (wire: Wire, body: JsonObject): JsonObject[] =>
  wire === 'responses' ? inputOf(body) : objectsOf(body[FORMATS[wire].itemsKey])

export const withItems = (wire: Wire, body: JsonObject, items: JsonObject[]): JsonObject => ({
  ...body,
  [FORMATS[wire].itemsKey]: items,
})

/** The messages that carry these results. */
export function resultItems(wire: Wire, results: JsonObject[]): JsonObject[] {
  const { partsKey } = FORMATS[wire]
  return partsKey && results.length > 0 ? [{ role: 'user', [partsKey]: results }] : results
}
