import { InputError } from '../../base/input-error'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { propertiesOf } from '../catalog'
import { readPastedJson } from '../config/pasted-json'
import { isRequired } from './schema-form'

/** One argument while it is being written. `schema` keeps whatever a row has no field for. */
export interface ArgumentRow {
  name: string
  required: boolean
  schema: Json
}

/** An argument schema while it is being written: as rows over the rest of `base`, or as JSON text. */
export type SchemaDraft = { base: JsonObject; rows: ArgumentRow[] } | { json: string }

export const draftOf = (base: JsonObject): SchemaDraft => ({
  base,
  rows: Object.entries(propertiesOf(base)).map(([name, schema]) => ({
    name,
    required: isRequired(base, name),
    schema,
  })),
})

export function schemaOfDraft(draft: SchemaDraft): JsonObject {
  if ('json' in draft) {
    const schema = readPastedJson(draft.json, 'argument schema')
    if (isJsonObject(schema) && (schema.type ?? 'object') === 'object') return schema
    throw new InputError('The argument schema must describe an object, as in {"type": "object", "properties": {}}.')
  }
  const rows = draft.rows.map((row) => ({ ...row, name: row.name.trim() }))
  const names = rows.map((row) => row.name)
  if (names.includes('')) throw new InputError(`Argument ${names.indexOf('') + 1} has no name. Name it, or remove it.`)
  const twice = names.find((name, index) => names.indexOf(name) < index)
  if (twice) throw new InputError(`Two arguments are named "${twice}". Rename one.`)
  const { required: _, ...base } = draft.base
  const required = rows.flatMap((row) => (row.required ? row.name : []))
  const properties = Object.fromEntries(rows.map(({ name, schema }) => [name, schema]))
  return { ...base, properties, ...(required.length > 0 && { required }) }
}
