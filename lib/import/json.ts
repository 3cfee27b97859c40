import { isJsonObject, type Json, type JsonObject, written } from '../base/content'
import { UnreadableError } from './unreadable-error'
import { memoize } from '../base/memoize'
import { parseJson } from '../base/json-path'

export { asList, objectsOf, written } from '../base/content'

/** Other people's JSON, where any field may be missing or of any type. */
export type MaybeJson = Json | undefined

export const MAX_DEPTH = 200

export const jsonTooDeep = (): UnreadableError =>
  new UnreadableError(`its JSON is nested more than ${MAX_DEPTH} levels deep. Remove that value and try again.`)

const NOTHING: JsonObject = Object.freeze({})

export const objectOf = (value: MaybeJson): JsonObject => (isJsonObject(value) ? value : NOTHING)
export const stringOf = (value: MaybeJson): string => (typeof value === 'string' ? value : '')

export function numberOf(value: MaybeJson): number | null {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value
  return typeof number === 'number' && Number.isFinite(number) && number >= 0 ? number : null
}

/** Gemini and OTLP spell each key in camel case or in snake case. */
export const fieldOf = (owner: MaybeJson, key: string): MaybeJson =>
  objectOf(owner)[key] ?? objectOf(owner)[snakeCase(key)] ?? undefined

const snakeCase = memoize((key: string) => key.replace(/[A-Z]/g, '_$&').toLowerCase(), new Map())

/** Milliseconds since 1970, from ISO text or from a count of seconds, milliseconds, microseconds or nanoseconds. */
export function timeOf(value: MaybeJson): number | null {
  const count = numberOf(value)
  if (count === null) {
    const text = stringOf(value)
    // With no zone, `Date.parse` would take this machine's.
    const ms = /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(text)
      ? Date.parse(`${text}Z`)
      : /^\d{4}-/.test(text) && Date.parse(text)
    return ms && ms > 0 ? ms : null
  }
  const ms = count < 1e11 ? count * 1e3 : count < 1e14 ? count : count < 1e17 ? count / 1e3 : count / 1e6
  return ms > 0 && ms < 1e14 ? ms : null
}

/** About how many words of memory a value's structure takes. Also refuses deep nesting, and makes `1e999` null. */
export function checkedSizeOf(value: Json, depth = 0): number {
  if (typeof value !== 'object' || value === null) return 1
  if (depth >= MAX_DEPTH) throw jsonTooDeep()
  let weight = 6
  const checked = (child: Json) => {
    weight += checkedSizeOf(child, depth + 1)
    return child !== Infinity && child !== -Infinity
  }
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) if (!checked(value[index] ?? null)) value[index] = null
  } else for (const key in value) if (!checked(value[key] ?? null)) value[key] = null
  return weight
}

/** Undefined unless the text is JSON. */
export function parsed(text: string): MaybeJson {
  const value = parseJson(text)
  checkedSizeOf(value ?? null)
  return value
}

/** JSON text without its spacing. Other text stays as it is. */
export const canonical = (text: string): string => written(parsed(text) ?? text)

/** A list or object that may have been encoded as JSON text, once or more. Anything else is returned as it is. */
export function decoded(value: MaybeJson): MaybeJson {
  const inner = typeof value === 'string' && /^\s*[[{"]/.test(value) ? parsed(value) : undefined
  return inner === undefined ? value : decoded(inner)
}
