import { expect, test } from 'vitest'
import { rawArgsFrom, fieldsOf } from './schema-form'

const fields = fieldsOf({
  type: 'object',
  required: ['zip'],
  $defs: { Unit: { enum: ['c', 1], type: 'string' }, Loop: { $ref: '#/$defs/Loop' } },
  properties: {
    zip: { type: 'string', description: 'Postal code' },
    days: { anyOf: [{ type: 'integer' }, { type: 'null' }], default: 3 },
    unit: { allOf: [{ $ref: '#/$defs/Unit' }] },
    exact: { type: ['boolean', 'null'] },
    tags: { type: 'array' },
    loop: { $ref: '#/$defs/Loop' },
    anything: true,
  },
})
const rawArgs = (texts) => rawArgsFrom(fields, new Map(Object.entries(texts)))
const args = (texts) => JSON.parse(rawArgs(texts))

test('sees through references and "or null"', () => {
  expect(fields).toMatchObject([
    { name: 'zip', type: 'string', required: true, description: 'Postal code' },
    { type: 'integer', required: false, fallback: 3 },
    { choices: ['"c"', '1'] },
    { choices: ['true', 'false'] },
    { type: 'array' },
    { type: undefined },
    { type: undefined },
  ])
})

test('text stays text, the rest is typed, and an empty field is left out', () => {
  const texts = { zip: '10115', days: '0', unit: '"c"', exact: 'false', tags: '', loop: '[1]', anything: 'plain' }
  expect(args(texts)).toEqual({ zip: '10115', days: 0, unit: 'c', exact: false, loop: [1], anything: 'plain' })
})

test('no digit is rounded away', () =>
  expect(rawArgs({ days: '9007199254740993', tags: '[1e999]' })).toBe('{"days":9007199254740993,"tags":[1e999]}'))

test('says which field cannot be read', () => {
  expect(() => args({ days: '1,5' })).toThrow('days is "1,5". Write it as a number.')
  expect(() => args({ tags: 'a, b' })).toThrow('tags is "a, b". Write it as JSON.')
})
