import { isJsonObject, type Json } from '../../../base/content'
import { parseJson } from '../../../base/json-path'
import { isTooDeep } from '../../../base/nesting'

/** Walking more would hold up other requests. */
const MOST_CHARS = 500_000

/** The object or list that a text is. */
export function jsonOf(text: string): Json | undefined {
  const value = text.length <= MOST_CHARS && /^\s*[[{]/.test(text) ? parseJson(text) : undefined
  return value === undefined || isTooDeep(value) ? undefined : value
}

/** The same, also with words or a code fence around it. */
export function jsonAmong(text: string): Json | undefined {
  const start = text.search(/[[{]/)
  return start < 0 ? undefined : jsonOf(text.slice(start, text.lastIndexOf(text[start] === '{' ? '}' : ']') + 1))
}

export interface Field {
  path: string
  value: Json
}

/** A value and what it holds, down to `depth` levels. */
export function fieldsIn(value: Json, depth: number, path = ''): Field[] {
  const inner = depth > 0 && (Array.isArray(value) || isJsonObject(value)) ? Object.entries(value) : []
  return [{ path, value }, ...inner.flatMap(([key, each]) => fieldsIn(each, depth - 1, path ? `${path}.${key}` : key))]
}
