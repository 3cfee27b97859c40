import { expect, test } from 'vitest'
import { validateArgs } from './validate-args'

const taking = (value, more = {}) => ({ type: 'object', properties: { value }, ...more })
const draft7 = { $schema: 'http://json-schema.org/draft-07/schema#' }

test.each([
  [taking({ type: 'number' }), '1', '"value" must be number'],
  [taking({ enum: ['a', 'b'] }), 'c', '["a","b"]'],
  [taking({}, { required: ['other'] }), 1, "required property 'other'"],
  [{ type: 'object', additionalProperties: false }, 1, 'additional properties: "value"'],
  [taking({ type: 'array', items: [{ type: 'string' }] }, draft7), [1], '"value.0" must be string'],
  [taking({ type: 'array', prefixItems: [{ type: 'string' }] }), [1], '"value.0" must be string'],
  [taking({ type: 'string', format: 'email' }), 'x', 'format "email"'],
  [taking({ type: 'string', pattern: '^(a+)+$' }), `${'a'.repeat(60)}!`, 'could not be checked'],
  [taking({ $ref: '#/$defs/missing' }), 1, 'could not be checked'],
])('%j refuses %j', (schema, value, words) => {
  expect(validateArgs(schema, { value })).toContain(words)
})

test('fitting arguments are left as they are, and two schemas may share an id', () => {
  const args = { value: 'a-b' }
  expect(validateArgs(taking({ pattern: '^[\\w\\-]+$', format: 'unheard-of' }, { $id: 'same' }), args)).toBeUndefined()
  expect(validateArgs({ $id: 'same', properties: { more: { default: 1 } } }, args)).toBeUndefined()
  expect(args).toEqual({ value: 'a-b' })
})

test.each([
  [{ pattern: String.raw`^\p{L}+$` }, 'héllo', 'h3llo'],
  [{ pattern: String.raw`^[\w-.]+\_$` }, 'a.b_', 'a b_'],
  [{ pattern: String.raw`\A(?P<year>\d{4})\Z` }, '2027', 'A2027Z'],
  [{ pattern: String.raw`(?i)^c:\\A` }, String.raw`C:\a`, 'c:'],
  [{ type: 'array', items: [{ type: 'string' }] }, ['a'], [1]],
  [{ multipleOf: 0.01 }, 19.99, 19.995],
  [{ multipleOf: 0.01 }, 123_456_789.07, 123_456_789.071],
  [{ multipleOf: 1e-8 }, 0.000_000_29, 0.000_000_295],
  [{ multipleOf: 2 }, 2 ** 53 - 2, 2 ** 53 - 1],
  [{ format: 'date-time' }, '2027-01-02T09:30:00', '2027-01-02'],
  [{ format: 'time' }, '09:30:00', 'noon'],
  [{ nullable: true, allOf: [{ type: 'string' }] }, null, 1],
  [{ nullable: true, type: 'string', enum: ['a'] }, null, 'b'],
  [{ type: 'string', required: true }, 'a', 1],
  [{ pattern: '(?s)^a.b$' }, 'a\nb', 'ab'],
  [{ properties: { constructor: { type: 'string' } } }, {}, { constructor: 1 }],
  [{ id: 'name', type: 'string' }, 'a', 1],
  [{ minimum: 0, exclusiveMinimum: true }, 0.5, 0],
  [{ maximum: 9, exclusiveMaximum: false }, 9, 10],
])('%j, as servers write it, takes %j and not %j', (schema, good, bad) => {
  expect(validateArgs(taking(schema), { value: good })).toBeUndefined()
  expect(validateArgs(taking(schema), { value: bad })).toContain('must')
})
