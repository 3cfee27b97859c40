import { isJsonObject, type Json, type JsonObject } from '../base/content'

const inner = (value: Json): Json => (isJsonObject(value) ? fromGeminiSchema(value) : value)

function convert(key: string, value: Json, type: Json | undefined): Json {
  if (key === 'items') return inner(value)
  if (key === 'anyOf' && Array.isArray(value)) return value.map(inner)
  if ((key === 'properties' || key === '$defs') && isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, schema]) => [name, inner(schema)]))
  // Gemini writes counts, and the members of a numeric enum, as strings.
  if (/^(min|max)(Items|Length|Properties)$/.test(key)) return Number(value)
  if (key === 'enum' && Array.isArray(value) && (type === 'INTEGER' || type === 'NUMBER')) return value.map(Number)
  return value
}

/** Gemini's OpenAPI dialect as JSON Schema. Its Python library spells keywords in snake case, and writes unset ones as null. */
export function fromGeminiSchema({ type, nullable, ...rest }: JsonObject): JsonObject {
  const schema: JsonObject = {}
  if (typeof type === 'string' && type !== 'TYPE_UNSPECIFIED')
    schema.type = nullable ? [type.toLowerCase(), 'null'] : type.toLowerCase()
  for (const [written, value] of Object.entries(rest)) {
    const key = written.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase())
    if (value !== null && key !== 'propertyOrdering') schema[key] = convert(key, value, type)
  }
  if (nullable && Array.isArray(schema.enum)) schema.enum = [...schema.enum, null]
  if (nullable && Array.isArray(schema.anyOf)) schema.anyOf.push({ type: 'null' })
  return schema
}
