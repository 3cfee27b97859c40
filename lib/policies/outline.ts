import type { JSONObject, JSONValue } from '@jmespath-community/jmespath'
import { preview } from '../base/format'
import { writeJson } from './pick'

const MOST_FIELDS = 200
const MOST_DEPTH = 8
const MOST_ITEMS = 500

/** The fields of a JSON value, with the items of each list laid over one another. */
export interface Outline {
  /** How many lists deep its values are. */
  lists: number
  fields: [name: string, outline: Outline][]
  /** The first value, where there are no fields. */
  example?: string
}

const isObject = (value: JSONValue): value is JSONObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function outlineOfAll(given: JSONValue[], depth: number): Outline {
  const present = (all: JSONValue[]) => all.filter((value) => value !== null).slice(0, MOST_ITEMS)
  let values = present(given)
  let lists = 0
  for (; lists < MOST_DEPTH && values.length > 0 && values.every((value) => Array.isArray(value)); lists++)
    values = present(values.flat())

  const byName = new Map<string, JSONValue[]>()
  // A query for the fields of one kind of value would turn the other kinds into null.
  if (depth < MOST_DEPTH && values.every(isObject))
    for (const [name, value] of values.flatMap((object) => Object.entries(object))) {
      if (!byName.has(name) && byName.size < MOST_FIELDS) byName.set(name, [])
      byName.get(name)?.push(value)
    }
  if (byName.size === 0)
    return { lists, fields: [], example: values[0] === undefined ? '' : preview(writeJson(values[0]), 60) }
  return { lists, fields: [...byName].map(([name, inner]) => [name, outlineOfAll(inner, depth + 1)]) }
}

export const outlineOf = (value: JSONValue): Outline => outlineOfAll([value], 0)
