import stringify from 'safe-stable-stringify'
import { isJsonObject, type Json, type JsonObject, listOf } from '../../base/content'

const HOLDS_DATA = new Set(['const', 'default', 'enum', 'example', 'examples'])
const HOLDS_NAMES = new Set(['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas'])
/** A longer chain of references would overflow the stack. */
const MOST_FOLLOWED = 500

const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {})
const mapValues = (object: JsonObject, change: (value: Json, key: string) => Json): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))

/** OpenAI compiles each pattern outside JavaScript, and refuses the request for Unicode classes, lookaround and the like. */
const isPortable = (pattern: string): boolean =>
  !/\\[pPkcz]|\\u\{|\(\?(?:[=!]|<)|\[\^?\](?!.*\])/.test(pattern.replaceAll('\\\\', ''))

/** A pattern that cannot be sent as one goes into the description, where the model still reads it. */
function withPortablePatterns(schema: JsonObject): JsonObject {
  const { pattern, patternProperties, additionalProperties, ...rest } = schema
  if (typeof pattern === 'string' && !isPortable(pattern)) {
    const { pattern: _, description, ...others } = schema
    const said = `${typeof description === 'string' ? `${description} ` : ''}Must match the regular expression ${pattern}`
    return withPortablePatterns({ ...others, description: said })
  }
  return Object.keys(objectOf(patternProperties)).every(isPortable) ? schema : rest
}

function loosen(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(loosen)
  if (!isJsonObject(schema)) return schema
  const { $schema, ...loose } = mapValues(schema, (value, key) => {
    if (HOLDS_DATA.has(key)) return value
    return HOLDS_NAMES.has(key) ? mapValues(objectOf(value), loosen) : loosen(value)
  })
  if (Array.isArray(loose.items)) loose.items = loose.items.length ? { anyOf: loose.items } : {}
  if ([loose.type].flat().includes('array')) loose.items ??= {}
  // Older drafts gave these keywords a boolean, which is no longer a valid schema.
  for (const key of ['required', 'exclusiveMinimum', 'exclusiveMaximum'])
    if (typeof loose[key] === 'boolean') delete loose[key]
  return withPortablePatterns(loose)
}

interface Fields {
  properties: JsonObject
  required: Json[]
}

/** The fields of a schema and of all its branches. One is required if it is so whichever branch is taken. */
function fieldsOf(schema: JsonObject, root: JsonObject, followed: Set<string>): Fields {
  const branches = (key: string) => listOf(schema[key]).map((branch) => fieldsOf(objectOf(branch), root, followed))
  const all = [{ properties: objectOf(schema.properties), required: listOf(schema.required) }, ...branches('allOf')]
  const { $ref } = schema
  if (typeof $ref === 'string' && $ref.startsWith('#/') && !followed.has($ref) && followed.size < MOST_FOLLOWED) {
    const path = $ref.split('/').slice(1)
    const target = path.reduce((at, key) => objectOf(at[key]), root)
    all.push(fieldsOf(target, root, followed.add($ref)))
  }
  const either = [...branches('anyOf'), ...branches('oneOf')]

  const forms = new Map<string, Map<string, Json>>()
  for (const [name, form] of [...all, ...either].flatMap((fields) => Object.entries(fields.properties))) {
    const known = forms.get(name) ?? new Map<string, Json>()
    forms.set(name, known.set(stringify(form), form))
  }
  const shared = either[0]?.required.filter((name) => either.every((fields) => fields.required.includes(name))) ?? []
  return {
    properties: Object.fromEntries(
      [...forms].map(([name, known]) => {
        const anyOf = [...known.values()]
        return [name, anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? {})]
      }),
    ),
    required: [...new Set([...all.flatMap((fields) => fields.required), ...shared])],
  }
}

/**
 * An argument schema in a form that every provider accepts: a plain object at the root, and items for every array.
 * It may allow more than the original, which is still what the call guard checks.
 */
export function portableSchema(parameters: JsonObject): JsonObject & Pick<Fields, 'properties'> {
  const schema = objectOf(loosen(parameters))
  const { anyOf, oneOf, allOf, $ref, not, enum: _, ...rest } = schema
  const { properties, required } = fieldsOf(schema, schema, new Set())
  return { ...rest, type: 'object', properties, ...(required.length > 0 && { required }) }
}
