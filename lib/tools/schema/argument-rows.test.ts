import { expect, test } from 'vitest'
import { draftOf, schemaOfDraft } from './argument-rows'

const row = (name) => ({ name, required: true, schema: {} })

test('rows keep what they have no field for', () => {
  const schema = {
    type: 'object',
    additionalProperties: false,
    properties: { a: { type: 'string', pattern: '^x' }, b: true },
    required: ['b'],
  }
  expect(schemaOfDraft(draftOf(schema))).toEqual(schema)
  expect(schemaOfDraft({ json: `\uFEFF${JSON.stringify(schema)}\r\n` })).toEqual(schema)
})

test.each([
  [{ base: {}, rows: [row('a'), row(' ')] }, 'Argument 2 has no name'],
  [{ base: {}, rows: [row('a'), row('a ')] }, 'Two arguments are named "a"'],
  [{ json: '{"type": "string"}' }, 'must describe an object'],
  [{ json: '{"type"' }, 'not valid JSON'],
])('refuses %j', (draft, message) => expect(() => schemaOfDraft(draft)).toThrow(message))
