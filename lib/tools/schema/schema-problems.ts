import { Ajv, type ErrorObject, type FuncKeywordDefinition, type ValidateFunction } from 'ajv'
import addFormats from 'ajv-formats'
import { Ajv2019 } from 'ajv/dist/2019.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { withDeadline } from '../../base/with-deadline'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'

const MOST_PROBLEMS = 5
const MOST_COMPILED = 2000

/** How Python, Go and Rust write what JavaScript writes otherwise. */
const SPELLINGS: Record<string, string> = { '(?P<': '(?<', '\\A': '^', '\\Z': '$', '\\z': '$' }

/** `\p{L}` needs Unicode mode, which in turn refuses needless escapes such as `\_`. */
function regExpOf(pattern: string): RegExp {
  const [inline = '', flags = ''] = /^\(\?([ims]{1,3})\)/.exec(pattern) ?? []
  const source = pattern.slice(inline.length).replace(/\\.|\(\?P</g, (piece) => SPELLINGS[piece] ?? piece)
  try {
    return new RegExp(source, `${flags}u`)
  } catch {
    return new RegExp(source, flags)
  }
}

/** Rewrites what older drafts, OpenAPI 3.0 and Python's generators write in a way of their own. */
function inTodaysTerms(key: string, value: Json): Json {
  if (!isJsonObject(value) || key === 'const') return value
  if (typeof value.required === 'boolean') delete value.required
  // Python writes these formats for times that have no zone.
  if (value.format === 'time' || value.format === 'date-time') value.format = `iso-${value.format}`
  // An exclusive bound was a flag beside the bound.
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (value[flag] === true && typeof value[bound] === 'number') value[flag] = value[bound]
    else if (typeof value[flag] === 'boolean') delete value[flag]
  }
  if (typeof value.nullable !== 'boolean' || key === 'properties') return value
  const { nullable, ...rest } = value
  if (!nullable) return rest
  if (Array.isArray(rest.enum)) rest.enum = [...rest.enum, null]
  if (rest.type) return { ...rest, nullable }
  // The root keeps its place, since references lead there.
  return key ? { if: { type: 'null' }, else: rest } : rest
}

/** In binary, 19.99 / 0.01 is 1998.9999999999998. */
const multipleOf: FuncKeywordDefinition = {
  keyword: 'multipleOf',
  type: 'number',
  schemaType: 'number',
  errors: false,
  error: { message: ({ schema }) => `must be multiple of ${schema}` },
  validate(step: number, value: number) {
    if (Number.isInteger(step)) return value % step === 0
    const steps = value / step
    return Math.abs(steps - Math.round(steps)) <= Math.abs(steps) * 4 * Number.EPSILON
  },
}

const code = { regExp: Object.assign(regExpOf, { code: 'regExpOf' }) }
const options = {
  strict: false,
  allErrors: true,
  validateSchema: false,
  logger: false,
  meta: false,
  ownProperties: true,
  code,
} as const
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
    const ajv = addFormats(new Dialect(options)).removeKeyword('id').removeKeyword('multipleOf').addKeyword(multipleOf)
    validate = ajv.compile({ ...JSON.parse(JSON.stringify(schema), inTodaysTerms), $async: false })
    if (compiled.size >= MOST_COMPILED) compiled.clear()
    compiled.set(key, validate)
  }
  return validate
}

function describe({ instancePath, message, params }: ErrorObject, whole: string): string {
  const subject = instancePath ? `"${instancePath.slice(1).replaceAll('/', '.')}"` : whole
  const values: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty
  return `${subject} ${message}${values === undefined ? '' : `: ${JSON.stringify(values)}`}`
}

/** The one check of arguments and results. Undefined if the value fits; throws if it cannot be checked. */
export function schemaProblems(schema: JsonObject, value: unknown, whole: string): string | undefined {
  const validate = compileSchema(schema)
  // Patterns, formats and references can run away. A deadline costs a thread, so plain schemas go without.
  const risky = /"(pattern|patternProperties|format|\$ref|\$dynamicRef|\$recursiveRef|uniqueItems)":/.test(
    JSON.stringify(schema),
  )
  if (risky ? withDeadline('The check', () => validate(value)) : validate(value)) return undefined
  const problems = new Set(validate.errors?.map((error) => describe(error, whole)))
  return [...problems].slice(0, MOST_PROBLEMS).join('; ')
}
