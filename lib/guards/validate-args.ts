import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv'
import addFormats from 'ajv-formats'
import { Ajv2019 } from 'ajv/dist/2019.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { messageOf } from '../text/input-error'
import { withDeadline } from '../text/with-deadline'
import { isJsonObject, type Json, type JsonObject } from '../trace/content'

const MOST_PROBLEMS = 5
const MOST_COMPILED = 2000

/** How Python, Go and Rust write what JavaScript writes otherwise. */
const SPELLINGS: Record<string, string> = { '(?P<': '(?<', '\\A': '^', '\\Z': '$', '\\z': '$' }

/** `\p{L}` needs Unicode mode, which in turn refuses needless escapes such as `\_`. */
function regExpOf(pattern: string): RegExp {
  const source = pattern.replace(/^\(\?i\)/, '').replace(/\\.|\(\?P</g, (piece) => SPELLINGS[piece] ?? piece)
  const flags = pattern.startsWith('(?i)') ? 'i' : ''
  try {
    return new RegExp(source, `${flags}u`)
  } catch {
    return new RegExp(source, flags)
  }
}

/** Draft 4 and OpenAPI 3.0 give an exclusive bound as a flag beside the bound. */
function withNumericBounds(_: string, value: Json): Json {
  if (!isJsonObject(value)) return value
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (value[flag] === true && typeof value[bound] === 'number') value[flag] = value[bound]
    else if (typeof value[flag] === 'boolean') delete value[flag]
  }
  return value
}

const code = { regExp: Object.assign(regExpOf, { code: 'regExpOf' }) }
const options = { strict: false, allErrors: true, validateSchema: false, logger: false, meta: false, code } as const
const compiled = new Map<string, ValidateFunction>()

/** Throws if the schema cannot be used. Each has a validator of its own, so two tools may share an `$id`. */
export function compileSchema({ $schema, ...schema }: JsonObject): ValidateFunction {
  const dialect = typeof $schema === 'string' ? $schema : ''
  const key = dialect + JSON.stringify(schema)
  let validate = compiled.get(key)
  if (!validate) {
    // Many servers name no dialect, and a list under `items` is a tuple only in the older ones.
    const isOlder = dialect.includes('2019') || key.includes('"items":[')
    const Dialect = dialect.includes('draft-0') ? Ajv : isOlder ? Ajv2019 : Ajv2020
    const ajv = addFormats(new Dialect(options)).removeKeyword('id')
    validate = ajv.compile({ ...JSON.parse(JSON.stringify(schema), withNumericBounds), $async: false })
    if (compiled.size >= MOST_COMPILED) compiled.clear()
    compiled.set(key, validate)
  }
  return validate
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const subject = instancePath ? `"${instancePath.slice(1).replaceAll('/', '.')}"` : 'the arguments'
  const values: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty
  return `${subject} ${message}${values === undefined ? '' : `: ${JSON.stringify(values)}`}`
}

/** What is wrong with the arguments, or undefined if they fit. Nothing is coerced or filled in. */
export function validateArgs(schema: JsonObject, args: JsonObject): string | undefined {
  try {
    const validate = compileSchema(schema)
    // Patterns, formats and references can run away. A deadline costs a thread, so plain schemas go without.
    const risky = /"(pattern|patternProperties|format|\$ref|\$dynamicRef|\$recursiveRef|uniqueItems)":/.test(
      JSON.stringify(schema),
    )
    if (risky ? withDeadline('The check', () => validate(args)) : validate(args)) return undefined
    return [...new Set(validate.errors?.map(describe))].slice(0, MOST_PROBLEMS).join('; ')
  } catch (error) {
    return `the tool's schema could not be checked (${messageOf(error)})`
  }
}
