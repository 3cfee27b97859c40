import { isJsonObject, type Json, type JsonObject, written } from '../../base/content'
import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { propertiesOf } from '../catalog'
import { descriptionOf, isRequired } from '../schema/schema-form'

/** One field of a form that a server asks for. It holds a list of texts: one at most, unless its type is `array`. */
export interface ElicitedField {
  name: string
  label: string
  required: boolean
  description: string
  type: Json | undefined
  /** Such as `email` or `date`. */
  format?: string
  choices?: [value: string, title: string][]
  initial: string[]
}

/** The protocol has three ways to list choices: bare, with `enumNames` beside them, or each as a `const` with a title. */
function choicesOf(schema: Json | undefined): ElicitedField['choices'] {
  if (!isJsonObject(schema)) return undefined
  if (schema.type === 'array') return choicesOf(schema.items)
  if (schema.type === 'boolean')
    return [
      ['true', 'Yes'],
      ['false', 'No'],
    ]
  const { enum: values, enumNames } = schema
  if (Array.isArray(values))
    return values.map((value, index) => [
      written(value),
      written((Array.isArray(enumNames) && enumNames[index]) || value),
    ])
  const titled = schema.oneOf ?? schema.anyOf
  if (!Array.isArray(titled)) return undefined
  return titled.filter(isJsonObject).map((one) => [written(one.const), written(one.title ?? one.const)])
}

export const elicitedFields = (parameters: JsonObject): ElicitedField[] =>
  Object.entries(propertiesOf(parameters)).map(([name, given]) => {
    const schema = isJsonObject(given) ? given : {}
    return {
      name,
      label: written(schema.title) || name,
      required: isRequired(parameters, name),
      description: descriptionOf(schema),
      type: schema.type,
      format: written(schema.format) || undefined,
      choices: choicesOf(schema),
      initial: [schema.default ?? []].flat().map(written),
    }
  })

function valueOf({ type, label }: ElicitedField, texts: string[]): Json | undefined {
  const [text] = texts
  if (type === 'array') return texts
  if (!text) return undefined
  if (type === 'boolean') return text === 'true'
  if (type !== 'number' && type !== 'integer') return text
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text.trim())) return Number(text)
  throw new InputError(`${label} is "${preview(text, 40)}". Write it as a number, such as 12 or 3.5.`)
}

/** What was entered, in the schema's types. An empty field is left out, as is a list that nobody touched. */
export const enteredValue = (fields: ElicitedField[], entered: ReadonlyMap<string, string[]>): JsonObject =>
  Object.fromEntries(
    fields.flatMap((field) => {
      const texts = entered.get(field.name)
      const value = texts && valueOf(field, texts)
      return value === undefined ? [] : [[field.name, value]]
    }),
  )
