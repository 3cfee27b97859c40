import { expect, test } from 'vitest'
import { z } from 'zod'
import { parseWith } from './parse-with'

const kinds = z.discriminatedUnion('kind', [z.object({ kind: z.literal('a') }), z.object({ kind: z.literal('b') })])

test.each([
  [z.number().positive(), 0, 'expected more than 0 (got 0)'],
  [z.number().max(20_000), 1e5, 'expected at most 20,000 (got 100000)'],
  [z.string().min(1), '', 'expected at least 1 character (got "")'],
  [z.int(), 1.5, 'expected a whole number (got 1.5)'],
  [z.enum(['5m', '1h']), '2h', 'expected one of 5m, 1h (got "2h")'],
  [kinds, { kind: 'c' }, 'kind: expected one of a, b'],
  [z.object({ tools: z.array(z.string()) }), {}, 'tools: missing; expected a list'],
  [z.strictObject({}), { sytem: 1 }, 'there is no setting "sytem"'],
  [z.union([z.object({ a: z.int(), b: z.int() }), z.object({ c: z.int() })]), {}, 'c: missing; expected a number'],
  [z.string('expected a name'), 1, 'expected a name (got 1)'],
])('problem %# is put in plain words', (schema, data, words) => {
  expect(() => parseWith(schema, data, 'It')).toThrow(`It is not valid. ${words}`)
})
