import stringify from 'safe-stable-stringify'
import { isJsonObject, type Json, type JsonObject, listOf } from '../../base/content'
import { propertiesOf } from '../catalog'
import { resolved, typesOf } from './schema-nodes'

const MOST_DEPTH = 4

/** What is left of one tool's work. References can multiply it without end. */
export interface Budget {
  steps: number
}

function typesOfValue(value: Json): Json[] {
  if (value === null) return ['null']
  if (Array.isArray(value)) return ['array']
  return Number.isInteger(value) ? ['integer', 'number'] : [typeof value]
}

export function regexOf(pattern: string): RegExp | undefined {
  try {
    return new RegExp(pattern)
  } catch {
    return undefined
  }
}

/** A pattern that repeats a group, or repeats often, can take for ever, and a page has no way to stop it. */
const isQuick = (pattern: string, text: string) =>
  text.length <= 64 &&
  pattern.length <= 200 &&
  !/\)[*+{]|\\[pP]/.test(pattern) &&
  pattern.split(/[*+?|]|,\d*\}/).length <= (pattern.startsWith('^') ? 4 : 3)

/**
 * The keyword of a schema that a value breaks, if that is certain.
 * Ajv cannot do this job: it compiles with `eval`, which the pages' content security policy forbids.
 */
export function misfit(
  value: Json,
  given: Json | undefined,
  root: JsonObject,
  budget: Budget,
  depth = 0,
): JsonObject | undefined {
  if (depth > MOST_DEPTH || budget.steps-- <= 0) return undefined
  const schema = resolved(given, root)
  const inner = (part: Json, against: Json | undefined) => misfit(part, against, root, budget, depth + 1)
  const isValue = (other: Json) =>
    other === value || (typeof other === 'object' && (budget.steps-- <= 0 || stringify(other) === stringify(value)))
  const fitsNone = (branches: Json) => listOf(branches).length > 0 && listOf(branches).every((one) => inner(value, one))
  const number = typeof value === 'number' ? value : NaN
  const length = typeof value === 'string' ? [...value].length : NaN
  const items = Array.isArray(value) ? value.length : NaN
  const bound = (breaks: (limit: number) => boolean) => (limit: Json) => typeof limit === 'number' && breaks(limit)
  const breaks: Record<string, (setting: Json) => boolean> = {
    type: () =>
      !(value === null && schema.nullable === true) &&
      !typesOfValue(value).some((type) => typesOf(schema).includes(type)),
    enum: (values) => Array.isArray(values) && !values.some(isValue),
    const: (only) => !isValue(only),
    anyOf: fitsNone,
    oneOf: fitsNone,
    minimum: bound((limit) => number < limit),
    maximum: bound((limit) => number > limit),
    exclusiveMinimum: bound((limit) => number <= limit),
    exclusiveMaximum: bound((limit) => number >= limit),
    minLength: bound((limit) => length < limit),
    maxLength: bound((limit) => length > limit),
    minItems: bound((limit) => items < limit),
    maxItems: bound((limit) => items > limit),
    pattern: (text) =>
      typeof text === 'string' &&
      typeof value === 'string' &&
      isQuick(text, value) &&
      regexOf(text)?.test(value) === false,
    required: (names) =>
      isJsonObject(value) && listOf(names).some((name) => typeof name === 'string' && !(name in value)),
    allOf: (branches) => listOf(branches).some((branch) => inner(value, branch)),
    items: (each) => !schema.prefixItems && listOf(value).some((item) => inner(item, each)),
    properties: () =>
      isJsonObject(value) && Object.entries(value).some(([name, part]) => inner(part, propertiesOf(schema)[name])),
  }
  const broken = Object.entries(schema).find(([key, setting]) => Object.hasOwn(breaks, key) && breaks[key]?.(setting))
  return broken && Object.fromEntries([broken])
}
