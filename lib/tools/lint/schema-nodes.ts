import { isJsonObject, type Json, type JsonObject } from '../../base/content'

export const HOLDS_NAMED = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']
export const HOLDS_LIST = ['anyOf', 'oneOf', 'allOf', 'prefixItems']
export const HOLDS_ONE = ['items', 'additionalProperties', 'not', 'if', 'then', 'else', 'contains', 'propertyNames']
const HOLDERS = new Set([...HOLDS_NAMED, ...HOLDS_LIST, ...HOLDS_ONE])

export interface SchemaNode {
  schema: JsonObject
  /** A JSON pointer, such as `#/properties/city`. */
  path: string
  /** It adds to the schema above it, as a branch of `anyOf` does, and so may speak of that one's properties. */
  isBranch: boolean
}

/** A schema and every schema written inside it. References are not followed, so a recursive one ends. */
export function schemaNodes(root: JsonObject): SchemaNode[] {
  const nodes = [{ schema: root, path: '#', isBranch: false }]
  for (const { schema, path } of nodes)
    for (const [key, value] of Object.entries(schema)) {
      if (!HOLDERS.has(key) || typeof value !== 'object' || value === null) continue
      const isBranch = /Of$|^(not|if|then|else|dependentSchemas)$/.test(key)
      const holdsMany = Array.isArray(value) || HOLDS_NAMED.includes(key)
      for (const [name, inner] of holdsMany ? Object.entries(value) : [[undefined, value] as const])
        if (isJsonObject(inner))
          nodes.push({
            schema: inner,
            path: name === undefined ? `${path}/${key}` : `${path}/${key}/${name}`,
            isBranch,
          })
    }
  return nodes
}

const unescaped = (part: string): string =>
  part
    .replace(/(%[\da-f]{2})+/gi, (code) => new URLSearchParams(`=${code}`).get('') ?? code)
    .replaceAll('~1', '/')
    .replaceAll('~0', '~')

/** What a reference such as `#/$defs/place` points at. */
export function pointedAt(root: JsonObject, reference: string): Json | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined
  let at: Json | undefined = root
  for (const key of reference.split('/').slice(1).map(unescaped))
    at = Array.isArray(at) ? at[Number(key)] : isJsonObject(at) && Object.hasOwn(at, key) ? at[key] : undefined
  return at
}

/** A schema with what its `$ref` adds, one step deep. */
export function resolved(schema: Json | undefined, root: JsonObject): JsonObject {
  if (!isJsonObject(schema)) return {}
  const target = typeof schema.$ref === 'string' ? pointedAt(root, schema.$ref) : undefined
  return isJsonObject(target) ? { ...target, ...schema } : schema
}

export const typesOf = ({ type }: JsonObject): Json[] => (type === undefined ? [] : [type].flat())

/** The top-level argument that a path leads into. */
export const argumentAt = (path = ''): string | undefined => /^#\/properties\/([^/]+)/.exec(path)?.[1]
