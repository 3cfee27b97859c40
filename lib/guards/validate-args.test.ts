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
