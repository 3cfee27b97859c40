import { expect, test } from 'vitest'
import { checkRules, mismatch } from './check-args'
import { grade } from './grade'

const parameters = { type: 'object', properties: { n: { type: 'number' } }, required: ['user'] }
const call = (name, args = {}) => ({
  name,
  rawArgs: typeof args === 'string' ? args : JSON.stringify(args),
  tool: name === 'made_up' ? undefined : { parameters, identity: { user: 'user' } },
})

test.each([
  ['a', undefined, [call('a')], 'pass'],
  ['a', undefined, [call('b')], 'wrong-tool'],
  ['a', undefined, [call('a'), call('b')], 'wrong-tool'],
  ['a', undefined, [call('made_up')], 'wrong-tool'],
  ['a', undefined, [], 'no-tool'],
  ['', undefined, [], 'pass'],
  ['None', undefined, [call('a')], 'wrong-tool'],
  ['a | b', undefined, [call('b')], 'pass'],
  ['a | none', undefined, [], 'pass'],
  ['a + b', undefined, [call('b'), call('a')], 'pass'],
  ['a + b', undefined, [call('a')], 'wrong-tool'],
  ['a', undefined, [call('a', '{"n":')], 'bad-arguments'],
  ['a', undefined, [call('a', { n: 'one' })], 'bad-arguments'],
  ['a', undefined, [call('a', { n: null })], 'bad-arguments'],
  ['a', { n: null }, [call('a', { n: null })], 'pass'],
  ['a', { n: 1 }, [call('a', { n: 2 })], 'bad-arguments'],
  ['a | b', [{ n: 1 }, { n: 2 }], [call('b', { n: 2 })], 'pass'],
  ['a + a', [{ n: { $any: [1, 2] } }, { n: 1 }], [call('a', { n: 1 }), call('a', { n: 2 })], 'pass'],
  ['a + a', [{ n: 1 }, { n: 1 }], [call('a', { n: 1 }), call('a', { n: 2 })], 'bad-arguments'],
])('%s with %j, given %j, is %s', (tool, args, calls, outcome) => {
  expect(grade({ prompt: 'p', tool, args }, calls).outcome).toBe(outcome)
})

test.each([
  [{ a: 'Rome' }, { a: 'Rome', b: 1 }, undefined],
  [{ a: 'Rome' }, { a: 'rome' }, '"a" is "rome", expected "Rome"'],
  [{ a: 1 }, { a: '1' }, '"a" is "1", expected 1'],
  [{ a: { b: [1, 2] } }, { a: { b: [1, 3] } }, '"a.b.1" is 3, expected 2'],
  [{ a: { $contains: 'rom' } }, { a: 'In Rome' }, undefined],
  [{ a: { $pattern: '^\\d+$' } }, { a: 'x1' }, '"a" is "x1", expected it to match /^\\d+$/'],
  [{ a: { $absent: true } }, { a: null }, '"a" is null, expected it to be left out'],
  [{ a: { $any: [1], $optional: true } }, {}, undefined],
  [{ constructor: {} }, {}, '"constructor" is missing'],
  [{ a: { $any: ['New York, NY'] }, $loose: true }, { a: 'new-york ny' }, undefined],
  [{ a: 1, $only: true }, { a: 1, b: 2 }, '"b" was not expected'],
])('the check %j of %j says %s', (check, value, problem) => expect(mismatch(check, value)).toBe(problem))

test('a mistyped rule is refused wherever it lies', () => {
  expect(() => checkRules({ a: [{ $contain: 'x' }] })).toThrow('$contain')
  expect(() => checkRules({ a: { $pattern: '(' } })).toThrow('regular expression')
})
