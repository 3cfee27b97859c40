import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyPolicy } from '../apply-policy'
import { compact } from './compact'
import { expand } from './expand.test-support'

const pretty = (value) => JSON.stringify(value, null, 2)
const LONG = 'A long text, said twice. '.repeat(10)

test.each([
  [
    'spaces',
    '{ "a": [1.0, 12345678901234567890, -0, 1E3], "a": null }',
    '{"a":[1.0,12345678901234567890,-0,1E3],"a":null}',
  ],
  ['key order', '{"b": 1, "2": 2, "1": "\\u00e9"}', '{"b":1,"2":2,"1":"é"}'],
  [
    'a table, where a missing field is not null or empty',
    pretty([
      { id: 1, note: null },
      { id: '2' },
      { id: 3, note: '' },
      { id: 4, note: 'a, b' },
      { id: 5, note: 'null' },
      { id: 6, note: 'ok' },
    ]),
    '[6 rows:id,note\n1,null\n"2",\n3,""\n4,"a, b"\n5,"null"\n6,ok]',
  ],
  [
    'nested fields',
    pretty([
      { at: { x: 1 }, 'a.b': [1] },
      { at: { x: 2 }, 'a.b': [] },
    ]),
    '[2 rows:at.x,"a.b"\n1,[1]\n2,[]]',
  ],
  ['unlike objects', '[{"a": 1, "b": 2}, {"b": 1, "a": 2}]', '[{"a":1,"b":2},{"b":1,"a":2}]'],
  ['layers of escaping', pretty({ body: JSON.stringify(pretty({ a: 'b' })) }), '{"body":json(json({"a":"b"}))}'],
  ['lines of text', pretty({ code: 'a("x")\nb("y")\n' }), '{"code":"""a("x")\nb("y")\n"""}'],
  ['a repeat', pretty({ a: LONG, b: LONG }), `{"a":#1="${LONG}","b":same(#1)}`],
  ['one object after another', '{"id": 1, "name": "a"}\n{"id": 2, "name": "b"}\n', 'lines([2 rows:id,name\n1,a\n2,b])'],
])('%s', (_, given, written) => {
  expect(compact(given)).toBe(written)
  expect(expand(written)).toEqual(expand(given))
})

test.each([
  '',
  'plain text',
  '{"a":1}',
  '{"a": 1,}',
  '[1 2]',
  '{"a": 1} and more',
  '{"a": tru }',
  '{ 1: 2 }',
  '"a" "b"',
  `${'[ '.repeat(5000)}${']'.repeat(5000)}`,
])('what is not JSON, or is as short as it gets, is left alone (%#)', (text) => expect(compact(text)).toBeUndefined())

const space = fc.constantFrom('', ' ', '\n  ')
const LOOKALIKES = ['1', '007', '1.0', '-', 'null', 'true', '{}', '[1]', '[2 rows:a', '#1=', 'same(#1)', 'json(']
const MARKS = ['', ' ', '"', '""', '"""', '\n', '\r\n', '\\', '\ud800', '\u2028', '[', ']', ')', '"\n"\n"\n"']
const awkward = fc.constantFrom(...LOOKALIKES, ...MARKS, 'a', 'é', 'a.b', 'a,b', '__proto__', LONG)
const text = fc.oneof(
  fc.array(awkward, { maxLength: 3 }).map((parts) => parts.join('')),
  fc.string({ unit: 'binary' }),
  fc.constantFrom(LONG, JSON.stringify({ a: LONG })),
)
const quoted = (texts) => texts.map((each) => JSON.stringify(each))
const key = quoted(fc.oneof({ arbitrary: fc.constantFrom('id', '2', '1', 'a'), weight: 4 }, text))
const joined =
  (open, close) =>
  ([parts, gap]) =>
    `${open}${gap}${parts.join(`,${gap}`)}${gap}${close}`
const objectOf = (entries) =>
  fc
    .tuple(entries, space)
    .map(([all, gap]) => joined('{', '}')([all.map(([name, value]) => `${name}:${gap}${value}`), gap]))
const listOf = (items) => fc.tuple(items, space).map(joined('[', ']'))

/** JSON as text, since no JavaScript value holds 1.0 or a key twice. */
function jsonOf(depth) {
  const leaf = fc.oneof(
    fc.constantFrom('null', 'true', '0', '-0', '1.0', '1e400', '2.50', '9007199254740993'),
    quoted(text),
  )
  if (depth === 0) return leaf
  const inner = jsonOf(depth - 1)
  const like = (values) =>
    objectOf(
      fc
        .tuple(fc.subarray(['"id"', '"a.b"', '"2"', '""']), fc.tuple(values, values, values, values))
        .map(([keys, all]) => keys.map((name, at) => [name, all[at]])),
    )
  return fc.oneof(
    leaf,
    quoted(inner),
    listOf(fc.array(inner, { maxLength: 3 })),
    objectOf(fc.array(fc.tuple(key, inner), { maxLength: 3 })),
    listOf(fc.array(like(inner), { minLength: 2, maxLength: 4 })),
    listOf(fc.array(like(like(leaf)), { minLength: 2, maxLength: 3 })),
  )
}

test('any JSON is read back whole from a text that is shorter', () => {
  const forms = new Set()
  fc.assert(
    fc.property(fc.array(jsonOf(3), { minLength: 1, maxLength: 2 }), (values) => {
      const given = values.join('\n')
      const written = compact(given)
      if (written === undefined) return
      expect(written.length).toBeLessThan(given.length)
      expect(expand(written)).toEqual(expand(given))
      for (const form of [' rows:', ':json(', ',same(#', ':"""', 'id.id']) if (written.includes(form)) forms.add(form)
    }),
    { seed: 1, numRuns: 600 },
  )
  expect(forms.size).toBe(5)
})

test('as a policy it cuts nothing, and keeps the original unless that has more tokens', () => {
  const rows = pretty(Array.from({ length: 9000 }, (_, id) => ({ id })))
  const under = (count) => applyPolicy(rows, false, { kind: 'compact' }, { count, reader: () => null })
  expect(under((shown) => shown.length)).toMatchObject({ text: compact(rows), status: 'changed' })
  expect(under(() => 30_000)).toMatchObject({ text: rows, status: 'passed', said: [] })
})
