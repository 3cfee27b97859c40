import { isJsonObject, type Json, type JsonObject } from '../base/content'

const inner = (value: Json): Json => (isJsonObject(value) ? fromGeminiSchema(value) : value)
const numberOf = (value: Json): Json =>
  typeof value === 'string' && Number.isFinite(Number(value)) ? Number(value) : value

function convert(key: string, value: Json, type: Json | undefined): Json {
  if (key === 'items') return inner(value)
  if (key === 'anyOf' && Array.isArray(value)) return value.map(inner)
  if ((key === 'properties' || key === '$defs') && isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, schema]) => [name, inner(schema)]))
  // Gemini writes counts, and the members of a numeric enum, as strings.
  if (/^(min|max)(Items|Length|Properties)$/.test(key)) return numberOf(value)
  if (key === 'enum' && Array.isArray(value) && (type === 'INTEGER' || type === 'NUMBER')) return value.map(numberOf)
  return value
}

/** Gemini's OpenAPI dialect as JSON Schema. Its Python library spells keywords in snake case, and writes unset ones as null. */
function fromGeminiSchema({ type, nullable, ...rest }: JsonObject): JsonObject {
  const schema: JsonObject = {}
  if (typeof type === 'string' && type !== 'TYPE_UNSPECIFIED')
    schema.type = nullable ? [type.toLowerCase(), 'null'] : type.toLowerCase()
  for (const [written, value] of Object.entries(rest)) {
    const key = written.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase())
    if (value !== null && key !== 'propertyOrdering' && key !== '__proto__') schema[key] = convert(key, value, type)
  }
  if (nullable && Array.isArray(schema.enum)) schema.enum = [...schema.enum, null]
  if (nullable && Array.isArray(schema.anyOf)) schema.anyOf.push({ type: 'null' })
  return schema
}

/** The keys under which a format keeps a tool, or a list of them. */
const WRAPPERS = ['result', 'config', 'tools', 'functions', 'function', 'functionDeclarations', 'function_declarations']
const SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parametersJsonSchema', 'parameters_json_schema', 'parameters']

/** A tool such as `{"type": "web_search"}` or `{"googleSearch": {}}` is the provider's own, and has no schema to read. */
const isProviderTool = (entry: JsonObject) =>
  typeof entry.type === 'string'
    ? entry.type !== 'function' && !SCHEMA_KEYS.some((key) => key in entry)
    : Object.values(entry).every(isJsonObject) && !SCHEMA_KEYS.some((key) => key in entry)

/** Each tool in MCP, OpenAI, Anthropic or Gemini tool JSON, unchecked. */
export function toolsIn(value: Json | undefined, depth = 0): Json[] {
  if (value === undefined || value === null || depth > 8) return []
  if (Array.isArray(value)) return value.flatMap((item) => toolsIn(item, depth + 1))
  if (!isJsonObject(value)) return depth ? [value] : []
  const wrappers = WRAPPERS.filter((key) => value[key])
  if (wrappers.length && !SCHEMA_KEYS.some((key) => key in value))
    return wrappers.flatMap((key) => toolsIn(value[key], depth + 1))
  return isProviderTool(value) || (depth === 0 && !('name' in value)) ? [] : [value]
}

export const schemaKeyOf = (tool: JsonObject): string | undefined =>
  SCHEMA_KEYS.find((key) => (tool[key] ?? null) !== null)

/** A tool's arguments as JSON Schema. It is not an object if the tool's JSON is wrong. */
export function schemaOf(tool: JsonObject): Json | undefined {
  const key = schemaKeyOf(tool)
  const schema = key ? tool[key] : { type: 'object', properties: {} }
  return isJsonObject(schema) && schema.type === 'OBJECT' ? fromGeminiSchema(schema) : schema
}
