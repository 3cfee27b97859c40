import { randomBytes } from 'node:crypto'
import { isJsonObject, type Json, type JsonObject, listOf, objectsOf, textOf } from '../../base/content'
import type { TraceCall } from '../../import/conversation'
import type { MaybeJson } from '../../import/json'
import { readPart } from '../../import/messages/content'

export interface Tool {
  name: string
  description: string
  parameters: JsonObject
}

/** A reply to write. An id that is left out is made up, and a count is 0. */
export interface Answer {
  /** It is not signed, so it must not be sent on to a provider. */
  reasoning?: string
  text?: string
  /** The `rawArgs` of a `custom` tool's call are its free text. */
  calls?: { id?: string; name: string; rawArgs: string; custom?: boolean }[]
  id?: string
  usage?: { input: number; output: number }
}

/** What differs between the four model APIs. No function changes what it is given. */
export interface WireFormat {
  /** The key of a request's messages. */
  itemsKey: 'messages' | 'input' | 'contents'
  /** The key of a message's parts, where a result is one of those and not a message of its own. */
  partsKey?: 'content' | 'parts'
  /** A result with other text. Its images and cache marks stay. */
  withText(result: JsonObject, text: string): JsonObject
  /** The empty result of a call. */
  resultOf(call: TraceCall): JsonObject
  withSystem(body: JsonObject, system: string): JsonObject
  /** The request with one more tool, at the end of its catalog. */
  withTool(body: JsonObject, tool: Tool): JsonObject
  /** The body of an unstreamed reply. */
  replyOf(answer: Answer, model: string): JsonObject
  /** The messages that stand for a reply's body in the next request. */
  itemsOf(reply: JsonObject): JsonObject[]
  /** The events that stream a reply's body. */
  chunksOf(reply: JsonObject): JsonObject[]
  errorOf(message: string): JsonObject
}

export const newId = (prefix: string): string => prefix + randomBytes(12).toString('hex')

export const without = (owner: JsonObject, ...keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(owner).filter(([key]) => !keys.includes(key)))

/** The list itself if `change` gives every member back, so that its bytes can be kept. */
export function mapped(list: Json[], change: (member: JsonObject, index: number) => Json | Json[]): Json[] {
  const changed = list.flatMap((member, index) => (isJsonObject(member) ? change(member, index) : [member]))
  return changed.length === list.length && changed.every((member, index) => member === list[index]) ? list : changed
}

export const withField = (owner: JsonObject, key: string, value: Json): JsonObject =>
  owner[key] === value ? owner : { ...owner, [key]: value }

const isText = (part: JsonObject) => readPart(part)?.type === 'text'

/** The texts of content that is a list of parts. Undefined for any other. */
export function textOfParts(content: MaybeJson): string | undefined {
  const parts = objectsOf(listOf(content))
  return parts.some(({ type }) => type) ? textOf(parts.flatMap((part) => readPart(part) ?? [])) : undefined
}

/** Content with `text` in place of its texts. It takes the place of the last, which is where a cache mark stands. */
export function contentWith(content: MaybeJson, text: string, type = 'text'): Json {
  if (textOfParts(content) === undefined) return text
  const parts = objectsOf(content)
  const last = parts.findLast(isText)
  if (!last) return [{ type, text }, ...parts]
  return parts.flatMap((part) => (part === last ? { ...part, text } : isText(part) ? [] : part))
}
