import type { Json, JsonObject } from '../../trace/content'
import type { Loose } from '../json'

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

const MOST_LEVELS = 12

type Tree = Map<string, Tree | Json>

function jsonOf(tree: Tree | Json): Json {
  if (!(tree instanceof Map)) return tree
  const entries = [...tree].map(([key, child]): [string, Json] => [key, jsonOf(child)])
  if (!entries.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(entries)
  return entries.toSorted(([a], [b]) => Number(a) - Number(b)).map(([, child]) => child)
}

/** Rebuilds the value that was flattened into attributes such as `llm.input_messages.10.message.role`. */
function unflatten(attributes: JsonObject, prefix: string): Loose {
  const root: Tree = new Map()
  for (const key in attributes) {
    if (!key.startsWith(prefix)) continue
    const path = key.slice(prefix.length).split('.', MOST_LEVELS)
    const last = path.pop() ?? ''
    let tree = root
    for (const step of path) {
      const child = tree.get(step)
      tree.set(step, (tree = child instanceof Map ? child : new Map()))
    }
    tree.set(last, attributes[key] ?? null)
  }
  return root.size > 0 ? jsonOf(root) : undefined
}

/** A name that ends in a dot stands for all the attributes that begin with it. */
export function attributeOf({ attributes }: Span, name: string): Loose {
  const value = name.endsWith('.') ? unflatten(attributes, name) : attributes[name]
  return value === '' || value === null ? undefined : value
}
