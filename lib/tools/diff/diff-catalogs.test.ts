import Ajv from 'ajv'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { catalogChangesOf } from './diff-catalogs'
import { schemaChanges } from './schema-changes'
import { snapshotText } from './snapshot'

const [text, integer, number] = ['string', 'integer', 'number'].map((type) => ({ type }))
const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest })
const tool = (rest) => ({ name: 't', description: 'Does it.', inputSchema: object({}), annotations: {}, ...rest })
const changes = (before, after) =>
  catalogChangesOf({ tools: [before].flat().map(tool) }, { tools: [after].flat().map(tool) }).map(
    ({ kind, message }) => `${kind}: ${message}`,
  )
const ofArgument = (...schemas) => changes(...schemas.map((a) => ({ inputSchema: object({ a }) })))

test('a release that renames a tool and its required argument is told as both', () => {
  const note = (name, id) => ({ name, inputSchema: object({ [id]: text }, { required: [id] }) })
  expect(changes(note('get_note', 'id'), note('fetch_note', 'note_id'))).toEqual([
    'breaking: The tool is renamed to fetch_note.',
    'breaking: Argument id is renamed to note_id.',
  ])
  expect(changes(note('get_note', 'id'), { name: 'ping', description: 'Checks health.' })).toEqual([
    'breaking: The tool is gone.',
    'harmless: The tool is new.',
  ])
})

const shape = (kind, size) => object({ kind: { const: kind }, size }, { required: ['kind'] })

test.each([
  [number, integer, 'a is now integer (was number)'],
  [{ type: ['string', 'null'] }, text, 'a is now string (was string or null)'],
  [{ anyOf: [text, integer] }, { anyOf: [integer] }, 'a is now integer (was string or integer)'],
  [{}, text, 'a is now string (was any type)'],
  [text, { enum: ['x'] }, 'a is now limited to "x"'],
  [{ enum: ['x', 'y'] }, { oneOf: [{ const: 'x' }] }, 'a can no longer be "y"'],
  [{ ...number, maximum: 9 }, { ...number, exclusiveMaximum: 9 }, 'a now has exclusiveMaximum 9 (was maximum 9)'],
  [text, { allOf: [text, { minLength: 1 }] }, 'a now has minLength 1 (was unbounded)'],
  [text, { ...text, pattern: '^x' }, 'a now has pattern "^x"'],
  [{ ...number, multipleOf: 2 }, { ...number, multipleOf: 4 }, 'a now has multipleOf 4 (was 2)'],
  [object({ b: text }), object({ b: text }, { required: ['b'] }), 'a.b is now required'],
  [object({}), object({}, { additionalProperties: false }), 'a may hold no other fields now'],
  [{ items: object({ b: number }) }, { items: object({ b: integer }) }, 'a[].b is now integer (was number)'],
  [{ type: 'array', prefixItems: [{}] }, { type: 'array', items: [text] }, 'a[0] is now string (was any type)'],
  [text, { ...text, not: { const: 'x' } }, 'a has a new "not" rule'],
  [
    { oneOf: [shape('disc', number), shape('box', number)] },
    { oneOf: [shape('box', integer), shape('disc', number)] },
    'a.size is now integer (was number)',
  ],
])('narrowing %# breaks, and the way back does not', (before, after, says) => {
  expect(ofArgument(before, after)).toEqual([`breaking: Argument ${says}.`])
  expect(ofArgument(after, before)).toEqual([expect.stringMatching(/^harmless/)])
})

test.each([
  [{ type: ['string', 'null'] }, { anyOf: [{ type: 'null' }, text] }],
  [{ ...text, nullable: true }, { type: ['null', 'string'] }],
  [{ ...text, enum: ['x', 'y'] }, { anyOf: [{ const: 'y' }, { const: 'x' }] }],
  [
    { ...integer, exclusiveMinimum: 0 },
    { ...integer, minimum: 1, maximum: Number.MAX_SAFE_INTEGER },
  ],
])('another spelling %# changes nothing', (before, after) =>
  expect(ofArgument(before, after)).toEqual([
    'harmless: The input schema is written differently, and allows the same values.',
  ]),
)

test('arguments that come and go', () => {
  const takes = (properties, required = []) => ({ inputSchema: object(properties, { required }) })
  expect(changes(takes({ a: text }), takes({ b: number, c: text }, ['b']))).toEqual([
    'breaking: Argument a is gone.',
    'breaking: Argument b is new and required.',
    'harmless: Argument c is new and optional.',
  ])
  expect(ofArgument({ ...text, description: 'Old' }, { ...text, description: 'New' })).toEqual([
    'wording: Argument a has a change in its description.',
  ])
})

test('a change behind a recursive reference is found, and told once', () => {
  const tree = (size) => ({
    inputSchema: object(
      { root: { $ref: '#/$defs/node' } },
      { $defs: { node: object({ size, children: { type: 'array', items: { $ref: '#/$defs/node' } } }) } },
    ),
  })
  expect(changes(tree(number), tree(integer))).toEqual(['breaking: Argument root.size is now integer (was number).'])
})

test('a schema with too many alternatives counts as breaking when it changes', () => {
  const many = (last) => ({ allOf: [...Array.from({ length: 30 }, () => ({ anyOf: [{}, {}] })), last] })
  expect(ofArgument(many(text), many(number))).toEqual([expect.stringMatching(/^breaking.*too intricate/)])
})

test('an output breaks when it loses a field, or may hold what it could not', () => {
  const gives = (properties, rest) => ({ outputSchema: object(properties, rest) })
  const kinds = (before, after) => changes(before, after).map((line) => line.split(':')[0])
  const closed = { additionalProperties: false }
  expect(changes(gives({ n: integer }), gives({ n: text }))).toEqual([
    'breaking: Output field n is now string (was integer).',
  ])
  expect(kinds(gives({ n: integer }), gives({}))).toEqual(['breaking'])
  expect(kinds(gives({ n: integer }, { required: ['n'] }), gives({ n: number }))).toEqual(['breaking', 'breaking'])
  expect(kinds(gives({}, closed), gives({ n: text }, closed))).toEqual(['breaking'])
  expect(kinds(gives({}), {})).toEqual(['breaking'])
  expect([...kinds({}, gives({})), ...kinds(gives({}), gives({ n: text }))]).toEqual(['harmless', 'harmless'])
})

test.each([
  [{ readOnlyHint: true }, {}, ['breaking']],
  [{ destructiveHint: false }, {}, ['breaking']],
  [{ idempotentHint: true }, { idempotentHint: false }, ['breaking']],
  [{ openWorldHint: false }, {}, ['breaking']],
  [{}, { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true }, []],
  [{ readOnlyHint: true, destructiveHint: false }, { readOnlyHint: true }, []],
  [{ destructiveHint: false, idempotentHint: true }, { readOnlyHint: true }, ['harmless']],
])('hints %j to %j go by their defaults', (before, after, kinds) =>
  expect(changes({ annotations: before }, { annotations: after }).map((line) => line.split(':')[0])).toEqual(kinds),
)

test('a snapshot does not depend on the order of tools or hints', () => {
  const [a, b] = [tool({ name: 'a', annotations: { x: 1, y: 2 } }), tool({ name: 'B' })]
  expect(snapshotText({ tools: [a, b] })).toBe(snapshotText({ tools: [b, { ...a, annotations: { y: 2, x: 1 } }] }))
})

const VALUES = [null, true, 0, 1, 1.5, 3, '', 'x', 'xy', [], [1], ['x', 'x'], {}, { a: 1 }, { a: 'x' }, { a: null }]
const some = (fields) => fc.record(fields, { requiredKeys: ['type'] })
const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 2 },
    some({ type: fc.constantFrom('number', 'integer'), minimum: fc.nat(2), exclusiveMaximum: fc.nat(3) }),
    some({ type: fc.constantFrom('string', ['string', 'null']), maxLength: fc.nat(2) }),
    fc.record({ enum: fc.subarray([null, 1, 'x', 'xy'], { minLength: 1 }) }),
    some({ type: fc.constant('array'), items: tie('schema'), minItems: fc.nat(1) }),
    some({ type: fc.constant('object'), required: fc.constant(['a']) }).chain((rest) =>
      tie('schema').map((a) => ({ ...rest, properties: { a } })),
    ),
    fc.record({ anyOf: fc.tuple(tie('schema'), tie('schema')) }),
    fc.record({ allOf: fc.tuple(tie('schema'), tie('schema')) }),
  ),
}))

test('no value that a validator newly refuses, or newly takes, goes untold', () => {
  const ajv = new Ajv({ strict: false, validateSchema: false })
  fc.assert(
    fc.property(schema, schema, (before, after) => {
      const broken = new Set(schemaChanges(before, after).map(({ breaks }) => breaks))
      if (broken.has('both')) return
      const [took, takes] = [ajv.compile(before), ajv.compile(after)]
      if (!broken.has('senders')) expect(VALUES.filter((value) => took(value) && !takes(value))).toEqual([])
      if (!broken.has('readers')) expect(VALUES.filter((value) => !took(value) && takes(value))).toEqual([])
    }),
    { seed: 1, numRuns: 500 },
  )
})
