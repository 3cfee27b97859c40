import { expect, test } from 'vitest'
import { portableSchema } from './portable-schema'

const text = { type: 'string' }

test('a plain schema is left alone, also where its data or its names look like keywords', () => {
  const properties = { $schema: text, default: { type: 'object', default: { type: 'array' } }, required: text }
  const schema = { type: 'object', properties, required: ['required'], additionalProperties: false }
  expect(portableSchema(schema)).toEqual(schema)
})

test('the branches of a root union become one object', () => {
  const $defs = { byName: { properties: { kind: { const: 'name' }, name: text }, required: ['kind', 'name'] } }
  const byId = { properties: { kind: { const: 'id' }, id: text }, required: ['kind', 'id'] }
  expect(portableSchema({ $defs, oneOf: [byId, { $ref: '#/$defs/byName' }] })).toEqual({
    $defs,
    type: 'object',
    properties: { kind: { anyOf: [{ const: 'id' }, { const: 'name' }] }, id: text, name: text },
    required: ['kind'],
  })
})

test('a reference to itself ends', () => {
  const $defs = { loop: { allOf: [{ $ref: '#/$defs/loop' }], properties: { a: text } } }
  expect(portableSchema({ $defs, $ref: '#/$defs/loop' }).properties).toEqual({ a: text })
})

test('arrays get items, and the forms of older drafts go', () => {
  const properties = {
    default: { type: ['array', 'null'] },
    pair: { type: 'array', items: [text, { type: 'array' }] },
    size: { type: 'number', minimum: 0, exclusiveMinimum: true, required: true },
  }
  expect(portableSchema({ properties }).properties).toEqual({
    default: { type: ['array', 'null'], items: {} },
    pair: { type: 'array', items: { anyOf: [text, { type: 'array', items: {} }] } },
    size: { type: 'number', minimum: 0 },
  })
})

test('a long chain of references ends in an open object', () => {
  const $defs = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [n, { $ref: `#/$defs/${n + 1}` }]))
  expect(portableSchema({ $ref: '#/$defs/0', $defs }).properties).toEqual({})
})

test.each([String.raw`^\p{L}+$`, '^(?!admin).+$', String.raw`(?<year>\d{4})`, String.raw`[\u{1F600}]`, '^[^]*$'])(
  'the pattern %s moves into the description',
  (pattern) => {
    const { properties } = portableSchema({
      properties: {
        pattern: { type: 'array', items: { pattern, description: 'A name.' } },
        tags: { type: 'object', patternProperties: { [pattern]: {} }, additionalProperties: false },
      },
    })
    expect(properties).toEqual({
      pattern: { type: 'array', items: { description: `A name. Must match the regular expression ${pattern}` } },
      tags: { type: 'object' },
    })
  },
)

test('a pattern that every provider takes is sent as it is', () => {
  const properties = { path: { pattern: String.raw`^(?:C:\\private|\d+)[^\]]$` } }
  expect(portableSchema({ properties }).properties).toEqual(properties)
})
