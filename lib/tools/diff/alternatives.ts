import stringify from 'safe-stable-stringify'
import { isJsonObject, type Json, type JsonObject, listOf } from '../../base/content'
import { propertiesOf } from '../catalog'
import { pointedAt } from '../lint/schema-nodes'

/** One way to satisfy a schema: a single type, with the keywords that hold for it. */
export type Alternative = JsonObject & { type: string }

export const TYPES = ['string', 'number', 'boolean', 'object', 'array', 'null']
const MOST_ALTERNATIVES = 500

export const isSame = (a: unknown, b: unknown): boolean => stringify(a) === stringify(b)

/** Whether every value of the type `inner` is also of the type `outer`. */
export const holdsType = (outer: Json, inner: Json): boolean =>
  outer === inner || (outer === 'number' && inner === 'integer')

function typeOf(value: Json): string {
  if (value === null) return 'null'
  return Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value
}

function mergedValue(key: string, a: Json, b: Json): Json {
  if (key === 'required') return [...new Set([...listOf(a), ...listOf(b)])]
  if (key === 'enum') return listOf(a).filter((value) => listOf(b).some((other) => isSame(value, other)))
  if (key === 'type')
    return listOf(a).flatMap((x) => listOf(b).flatMap((y) => (holdsType(x, y) ? [y] : holdsType(y, x) ? [x] : [])))
  if (typeof a === 'number' && typeof b === 'number' && /min|max/i.test(key))
    return /min/i.test(key) ? Math.max(a, b) : Math.min(a, b)
  if (key === 'properties' && isJsonObject(a) && isJsonObject(b)) return merged(a, b, (_, x, y) => ({ allOf: [x, y] }))
  // Two rules of one kind both hold. Of two texts, the outer one is read.
  return /^(description|title|default|examples)$/.test(key) ? a : { allOf: [a, b] }
}

function merged(a: JsonObject, b: JsonObject, join = mergedValue): JsonObject {
  const all = new Map(Object.entries(a))
  for (const [key, value] of Object.entries(b)) {
    const held = all.get(key)
    all.set(key, held === undefined || isSame(held, value) ? value : join(key, held, value))
  }
  return Object.fromEntries(all)
}

/** A schema with `$ref`, `allOf`, `anyOf` and `oneOf` multiplied out. `open` holds the references on the way to it. */
function branchesOf(schema: Json | undefined, root: JsonObject, open: string[]): JsonObject[] {
  if (!isJsonObject(schema)) return schema === false ? [] : [{}]
  const { $ref, allOf, anyOf, oneOf, const: only, type, nullable, ...own } = schema
  if (type !== undefined) own.type = [type, nullable === true ? 'null' : []].flat()
  if (only !== undefined) own.enum = [only]
  const inner = (part: Json) => branchesOf(part, root, open)
  const factors = [
    ...listOf(allOf).map(inner),
    ...[anyOf, oneOf].filter((union) => Array.isArray(union)).map((union) => union.flatMap(inner)),
  ]
  if (typeof $ref === 'string') {
    const target = pointedAt(root, $ref)
    if (target === undefined) own.$ref = $ref
    else factors.push(open.includes($ref) ? [] : branchesOf(target, root, [...open, $ref]))
  }
  return factors.reduce(
    (held, factor) => {
      if (held.length * factor.length > MOST_ALTERNATIVES) throw new RangeError('A schema has too many alternatives.')
      return held.flatMap((a) => factor.map((b) => merged(a, b)))
    },
    [own],
  )
}

function typesOf(branch: JsonObject): string[] {
  const { type, enum: values, items } = branch
  if (Array.isArray(type)) return [...new Set(type.filter((name) => typeof name === 'string'))]
  if (values === undefined && Object.keys(propertiesOf(branch)).length > 0) return ['object']
  return values === undefined && items !== undefined ? ['array'] : TYPES
}

/**
 * The same alternatives however a schema is written: `type: [a, b]` or `anyOf`, `enum` or a union of `const`, inline or
 * by reference. Throws a `RangeError` if there are too many.
 */
export function alternativesOf(schema: Json | undefined, root: JsonObject): Alternative[] {
  const all = branchesOf(schema, root, []).flatMap((branch) =>
    typesOf(branch).flatMap((type): Alternative[] => {
      if (!Array.isArray(branch.enum)) return [{ ...branch, type }]
      const values = branch.enum.filter((value) => holdsType(type, typeOf(value)))
      const { enum: _, ...rest } = branch
      return values.length === 0 ? [] : [{ ...rest, type, ...(type !== 'null' && { enum: values }) }]
    }),
  )
  // Listed values under the same rules make one list.
  const listed = new Map<string, Alternative>()
  return all.filter((alternative) => {
    if (!alternative.enum) return true
    const { enum: values, description, title, ...rules } = alternative
    const first = listed.get(stringify(rules))
    if (!first) return listed.set(stringify(rules), alternative)
    first.enum = [...listOf(first.enum), ...listOf(values)]
    for (const [key, text] of Object.entries({ description, title })) {
      const held = first[key] ?? ''
      if (typeof text === 'string' && typeof held === 'string' && !held.startsWith(text))
        first[key] = `${held}\n${text}`
    }
    return false
  })
}
