import { isJsonObject, type JsonObject } from '../../base/content'
import { InputError } from '../../base/input-error'
import type { ServerAnswer, ServerQuestion } from '../../trace/server-message'
import { propertiesOf } from '../catalog'
import { schemaProblems } from '../schema/schema-problems'
import { elicitedFields } from './form-fields'

/** What a server is sent for a form: its own fields, with the default of each that was left out. */
export function formValue(parameters: JsonObject, given: JsonObject = {}): JsonObject {
  const fields = Object.entries(propertiesOf(parameters)).flatMap(([name, schema]) => {
    const value = Object.hasOwn(given, name) ? given[name] : isJsonObject(schema) ? schema.default : undefined
    return value === undefined ? [] : [[name, value] as const]
  })
  const value = Object.fromEntries(fields)
  // A person knows a field by its label, so each is checked alone.
  const problems = elicitedFields(parameters).flatMap(({ name, label, required }) => {
    const schema = propertiesOf(parameters)[name]
    if (!Object.hasOwn(value, name)) return required ? `"${label}" is required` : []
    return (isJsonObject(schema) && schemaProblems(schema, value[name], `"${label}"`)) || []
  })
  if (problems.length > 0) throw new InputError(`The form cannot be sent: ${problems.join('; ')}.`)
  return value
}

/**
 * The answer where there is nobody to ask. With `mayAccept`, a form is accepted if its defaults fill it. A link and sampling
 * are always declined.
 */
export function unattendedAnswer(request: ServerQuestion, mayAccept: boolean): ServerAnswer {
  try {
    if (mayAccept && request.kind === 'form') return { action: 'accept', value: formValue(request.parameters) }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
  }
  return { action: 'decline' }
}
