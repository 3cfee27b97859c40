import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { propertiesOf } from '../catalog'

/** One argument of a tool, as a field of a form. What a field holds is always text. */
export interface FormField {
  name: string
  required: boolean
  description: string
  /** The schema's type, where it names one. */
  type?: string
  /** The values allowed, each as JSON. */
  choices?: string[]
  /** The schema's default, which the tool applies itself. */
  fallback?: Json
}

/** Sees through what generators wrap around a plain type: a local reference, and "or null". */
function plain(schema: Json | undefined, root: JsonObject, depth = 0): JsonObject {
  if (!isJsonObject(schema)) return {}
  const { $ref, anyOf, oneOf, allOf, ...own } = schema
  const [, table = '', name = ''] = (typeof $ref === 'string' && /^#\/([^/]+)\/([^/]+)$/.exec($ref)) || []
  const definitions = root[table]
  const branches = [anyOf ?? oneOf ?? allOf ?? []].flat().filter((one) => !isJsonObject(one) || one.type !== 'null')
  const inner = isJsonObject(definitions) ? definitions[name] : branches.length === 1 ? branches[0] : undefined
  return depth < 4 ? { ...plain(inner, root, depth + 1), ...own } : own
}

export const isRequired = ({ required }: JsonObject, name: string): boolean =>
  Array.isArray(required) && required.includes(name)

export const descriptionOf = (schema: Json | undefined): string =>
  isJsonObject(schema) && typeof schema.description === 'string' ? schema.description : ''

export const fieldsOf = (parameters: JsonObject): FormField[] =>
  Object.entries(propertiesOf(parameters)).map(([name, given]) => {
    const schema = plain(given, parameters)
    const [type, ...others] = [schema.type].flat().filter((one) => one !== 'null')
    const values = Array.isArray(schema.enum) ? schema.enum : type === 'boolean' ? [true, false] : undefined
    return {
      name,
      required: isRequired(parameters, name),
      description: descriptionOf(schema),
      type: typeof type === 'string' && others.length === 0 ? type : undefined,
      choices: values?.map((value) => JSON.stringify(value)),
      fallback: schema.default,
    }
  })

const isPlainText = ({ type, choices }: FormField) => type === 'string' && !choices

function jsonOf(field: FormField, text: string): string {
  if (isPlainText(field)) return JSON.stringify(text)
  try {
    JSON.parse(text)
    return text.trim()
  } catch {
    if (field.type === undefined) return JSON.stringify(text)
    const wanted = field.type === 'number' || field.type === 'integer' ? 'a number' : 'JSON'
    throw new InputError(`${field.name} is "${preview(text, 40)}". Write it as ${wanted}.`)
  }
}

/**
 * The arguments as JSON text, with every digit as it was typed. An empty field is left out. Whether the rest fits the schema
 * is for the call guard to say.
 */
export function rawArgsFrom(fields: FormField[], texts: ReadonlyMap<string, string>): string {
  const members = fields.flatMap((field) => {
    const text = texts.get(field.name)
    return text ? `${JSON.stringify(field.name)}:${jsonOf(field, text)}` : []
  })
  return `{${members.join(',')}}`
}
