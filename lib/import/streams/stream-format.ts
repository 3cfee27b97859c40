import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import type { Wire } from '../../trace/usage-of'
import type { MaybeJson } from '../json'

/** How one API streams a response. */
export interface StreamFormat {
  wire: Exclude<Wire, 'scripted'>
  isChunk: (chunk: JsonObject) => boolean
  /** `body` is what the API answers without streaming. `isWhole` is whether the chunks hold the reply's end. */
  fold: (chunks: JsonObject[]) => { body: JsonObject; isWhole: boolean }
}

const NONE: ReadonlySet<string> = new Set()

function mergedField(old: MaybeJson, value: Json, key: string, appended: ReadonlySet<string>): Json {
  if (value === null || value === '') return old ?? value
  if (appended.has(key) && typeof old === 'string' && typeof value === 'string') return old + value
  if (appended.has(key) && Array.isArray(old) && Array.isArray(value)) return [...old, ...value]
  return isJsonObject(old) && isJsonObject(value) ? merged(old, value, appended) : value
}

/** Lays a delta over what came before, at any depth. An `appended` field grows, and an empty value replaces nothing. */
export function merged(before: JsonObject | undefined, delta: JsonObject, appended = NONE): JsonObject {
  const changes = Object.entries(delta).map(([key, value]) => [key, mergedField(before?.[key], value, key, appended)])
  return { ...before, ...Object.fromEntries(changes) }
}
