import type { z } from 'zod'
import { described } from './descriptions'
import { code, codes, table } from './markdown'

export type Shape = z.core.JSONSchema.JSONSchema

/** A map with more keys than this, or a longer choice of values, is not spelled out in a table's cell. */
const MOST_INLINE = 6

const isShape = (value: unknown): value is Shape => typeof value === 'object' && value !== null && !Array.isArray(value)
const branchesOf = (shape: Shape): Shape[] => (shape.anyOf ?? shape.oneOf)?.flatMap(branchesOf) ?? [shape]

/** The objects that a value can be, or that it holds if it is a list or a map. */
const objectsOf = (shape: Shape): Shape[] =>
  branchesOf(shape).flatMap((branch) =>
    branch.properties ? branch : [branch.items, branch.additionalProperties].filter(isShape).flatMap(objectsOf),
  )

export function keysOf(shape: Shape): Map<string, Shape> {
  const entries = objectsOf(shape).flatMap(({ properties = {} }) => Object.entries(properties))
  return new Map(entries.map(([key, value]) => [key, isShape(value) ? value : {}]))
}

const shapeAt = (root: Shape, path: string): Shape =>
  (path === 'top' ? [] : path.split('.')).reduce((shape, key) => {
    const found = keysOf(shape).get(key)
    if (!found) throw new Error(`The schema has no "${path}".`)
    return found
  }, root)

function rangeOf({ minimum, maximum }: Shape): string {
  if (maximum === undefined || maximum === Number.MAX_SAFE_INTEGER) return ''
  return `${minimum === undefined ? ' up' : ` from ${minimum}`} to ${maximum.toLocaleString('en-US')}`
}

function typeOf(shape: Shape): string {
  const branches = branchesOf(shape)
  if (branches.length > 1 && branches.every(({ properties }) => properties)) return 'object'
  if (branches.length > 1) return [...new Set(branches.map(typeOf))].join(' or ')
  const values = shape.const === undefined ? shape.enum : [shape.const]
  if (values) return values.length > MOST_INLINE ? 'string' : codes(values.map(String))
  if (shape.type === 'array') {
    const items = isShape(shape.items) ? typeOf(shape.items) : 'any'
    return `list of ${shape.maxItems ? `up to ${shape.maxItems.toLocaleString('en-US')} ` : ''}${items.replace(/^(string|object)$/, '$1s')}`
  }
  const keys = Object.keys(shape.properties ?? {})
  if (keys.length > 0 && keys.length <= MOST_INLINE) return code(`{${keys.join(', ')}}`)
  return `${String(shape.type ?? 'any')}${rangeOf(shape)}`
}

/** An empty default says nothing, and one that is an object is shown in that object's own table. */
function defaultOf({ default: value }: Shape): string {
  return typeof value === 'object' || value === undefined || value === '' ? '' : code(String(value))
}

/** The keys of the object at `path`, such as `people` or `script.rules`, or `top` for the file's own. */
export function keysTable(root: Shape, file: string, path: string): string {
  const shape = shapeAt(root, path)
  const keys = keysOf(shape)
  const isRequired = (key: string) => objectsOf(shape).every(({ required }) => required?.includes(key))
  return table(
    ['Key', 'Type', 'Default', 'Meaning'],
    described([...keys.keys()], file, path).map(([key, meaning]) => {
      const value = keys.get(key) ?? {}
      return [code(key), typeOf(value), isRequired(key) ? 'required' : defaultOf(value), meaning]
    }),
  )
}

const sharedKeys = (kinds: Shape[]): string[] =>
  Object.keys(kinds[0]?.properties ?? {}).filter((key) => kinds.every(({ properties = {} }) => key in properties))

/** The keys that every member of a union has. */
export function sharedTable(root: Shape, file: string, path: string): string {
  const shared = sharedKeys(objectsOf(shapeAt(root, path)))
  return table(
    ['Key', 'Meaning'],
    described(shared, file, `every ${path}`).map(([key, meaning]) => [code(key), meaning]),
  )
}

/** A row for each member of a union that is told apart by the key `tag`, with the keys that are its own. */
export function kindsTable(root: Shape, file: string, path: string, tag: string): string {
  const members = objectsOf(shapeAt(root, path))
  const shared = sharedKeys(members)
  const kinds = new Map(members.map(keysOf).map((keys) => [String(keys.get(tag)?.const), keys]))
  const keyWords = ([key, shape]: [string, Shape]) => code(key) + (defaultOf(shape) && ` (default ${defaultOf(shape)})`)
  return table(
    [code(tag), 'Keys', 'Meaning'],
    described([...kinds.keys()], file, path).map(([kind, meaning]) => {
      const own = [...(kinds.get(kind) ?? [])].filter(([key]) => !shared.includes(key))
      return [code(kind), own.map(keyWords).join(', '), meaning]
    }),
  )
}
