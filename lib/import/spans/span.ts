import { memoize } from '../../base/memoize'
import type { Json, JsonObject } from '../../base/content'
import type { MaybeJson } from '../json'

/** A span from any exporter. It is plain JSON, so it can be stored until the rest of its trace comes. */
export interface Span {
  traceId: string
  id: string
  /** Empty for a root. */
  parentId: string
  name: string
  /** Milliseconds since 1970. */
  start: number | null
  end: number | null
  service: string
  /** The attributes of the process that sent it. */
  resource?: JsonObject
  /** Present if the span failed, and empty if it does not say why. */
  error?: string
  /** How many the sender left out for its limits. Absent if none. */
  dropped?: { attributes: number; events: number }
  /** Present if this is no span, but what some logs say of one. */
  log?: {
    /** The ids by which its call is known. Its span's comes last. */
    keys: string[]
    /** Of each message of a request that is logged one at a time, in microseconds after `start`. */
    times?: number[]
    /** How many logs came before these in their batch. */
    place?: number
  }
  attributes: JsonObject
}

/** Listing the thousands of attributes of a long context is slow, so it is done once. */
export const keysOf = memoize((attributes: JsonObject): string[] => Object.keys(attributes))

const MOST_LEVELS = 15

/** Each request repeats the keys of the one before it. */
const paths = new Map<string, (string | number)[]>()
const MOST_PATHS = 50_000

export function pathOf(key: string): (string | number)[] {
  const known = paths.get(key)
  if (known) return known
  const path = key.split('.', MOST_LEVELS).map((step) => (/^\d+$/.test(step) ? Number(step) : step))
  if (paths.size >= MOST_PATHS) paths.clear()
  if (key.length < 200) paths.set(key, path)
  return path
}

type Tree = Map<string | number, Tree | Json>

function jsonOf(tree: Tree | Json): Json {
  if (!(tree instanceof Map)) return tree
  const object: JsonObject = {}
  let isList = true
  for (const [key, child] of tree) {
    isList &&= typeof key === 'number'
    if (key !== '__proto__') object[key] = jsonOf(child)
  }
  // An object gives its numbered keys in order.
  return isList ? Object.values(object) : object
}

/** Rebuilds the value that was flattened into attributes such as `llm.input_messages.10.message.role`. */
export function unflatten(attributes: JsonObject, prefix: string, keys = keysOf(attributes)): MaybeJson {
  const root: Tree = new Map()
  const depth = prefix.split('.').length - 1
  for (const key of keys) {
    if (!key.startsWith(prefix)) continue
    const path = pathOf(key)
    let tree = root
    for (let level = depth; level < path.length - 1; level++) {
      const step = path[level] ?? ''
      const child = tree.get(step)
      if (child instanceof Map) tree = child
      else tree.set(step, (tree = new Map()))
    }
    tree.set(path.at(-1) ?? '', attributes[key] ?? null)
  }
  return root.size > 0 ? jsonOf(root) : undefined
}

/** A name that ends in a dot stands for all the attributes that begin with it. */
export function attributeOf({ attributes }: Span, name: string): MaybeJson {
  const value = name.endsWith('.') ? unflatten(attributes, name) : attributes[name]
  return value === '' || value === null ? undefined : value
}
