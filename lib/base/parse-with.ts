import type { z } from 'zod'
import { plural, preview } from './format'
import { InputError } from './input-error'
import { tooDeep } from './nesting'

const MOST_PROBLEMS = 3

const KINDS: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'named settings',
  record: 'named settings',
}

const oneOf = (values: readonly unknown[]) => `expected ${values.length > 1 ? 'one of ' : ''}${values.join(', ')}`

/** Our words for the problems that a schema has none of its own for. */
export function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `${issue.input === undefined ? 'missing; ' : ''}expected ${KINDS[issue.expected] ?? issue.expected}`
    case 'invalid_value':
      return oneOf(issue.values)
    case 'invalid_union':
      if ('options' in issue && Array.isArray(issue.options)) return oneOf(issue.options)
      // The form with the fewest problems is likeliest to be the one that was meant.
      return issue.errors
        .toSorted((a, b) => a.length - b.length)[0]
        ?.slice(0, MOST_PROBLEMS)
        .map(describe)
        .join('; ')
    case 'unrecognized_keys':
      return `there is no setting ${issue.keys.map((key) => JSON.stringify(key)).join(' or ')}`
    case 'too_small':
      return bound(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum)
    case 'too_big':
      return bound(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum)
    default:
      return undefined
  }
}

function bound(origin: string, words: string, limit: number | bigint): string {
  const unit = origin === 'string' ? 'character' : origin === 'array' ? 'item' : undefined
  return `expected ${words} ${unit ? plural(Number(limit), unit) : limit.toLocaleString('en-US')}`
}

function describe({ path, message, input, code }: z.core.$ZodIssue): string {
  const place = path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${String(key)}`))
    .join('')
  const shown = input !== undefined && typeof input !== 'object' && !Number.isNaN(input) && code !== 'unrecognized_keys'
  const isQuotedNumber = /^invalid_(type|union)$/.test(code) && typeof input === 'string' && /^[\d.]+$/.test(input)
  const got = shown
    ? ` (got ${preview(JSON.stringify(input), 40)}${isQuotedNumber ? ', which its quotes make text' : ''})`
    : ''
  // Both may quote a key from the data.
  return `${place ? `${preview(place, 200)}: ` : ''}${preview(message, 400)}${got}`
}

/** Parses outside data, or throws one line that names the thing, the place and the bad value. */
export function parseWith<Schema extends z.ZodType>(schema: Schema, data: unknown, thing: string): z.output<Schema> {
  let parsed
  try {
    parsed = schema.safeParse(data, { reportInput: true, error: inPlainWords })
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(thing) : error
  }
  if (parsed.success) return parsed.data
  throw new InputError(`${thing} is not valid. ${parsed.error.issues.slice(0, MOST_PROBLEMS).map(describe).join('; ')}`)
}
