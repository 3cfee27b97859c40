import { messageOf } from '../base/input-error'
import { schemaProblems } from '../tools/schema/schema-problems'
import type { JsonObject } from '../base/content'

/** What is wrong with the arguments, or undefined if they fit. Nothing is coerced or filled in. */
export function validateArgs(schema: JsonObject, args: JsonObject): string | undefined {
  try {
    return schemaProblems(schema, args, 'the arguments')
  } catch (error) {
    return `the tool's schema could not be checked (${messageOf(error)})`
  }
}
