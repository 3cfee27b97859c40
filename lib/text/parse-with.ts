import type { z } from 'zod'
import { preview } from './format'
import { InputError } from './input-error'
import { tooDeep } from './nesting'

const MOST_PROBLEMS = 3

function describe({ path, message, input, code }: z.core.$ZodIssue): string {
  const place = path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${String(key)}`))
    .join('')
  const shown = input !== undefined && typeof input !== 'object' && code !== 'unrecognized_keys'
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
    parsed = schema.safeParse(data, { reportInput: true })
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(thing) : error
  }
  if (parsed.success) return parsed.data
  throw new InputError(`${thing} is not valid. ${parsed.error.issues.slice(0, MOST_PROBLEMS).map(describe).join('; ')}`)
}
