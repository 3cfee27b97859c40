import fc from 'fast-check'
import { expect, test } from 'vitest'
import YAML from 'yaml'
import { InputError } from './input-error'
import { readYaml, withoutEmptyKeys } from './read-yaml'

const read = (text) => readYaml(text, 'file', 1)
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n')
const doubling = (first, next) => `a0: &a0 ${first}\n${lines(60, (n) => `a${n + 1}: &a${n + 1} ${next(`*a${n}`)}`)}`

test('any JSON value is read back from JSON and from YAML', () => {
  const property = fc.property(fc.json(), (json) => {
    const value = JSON.parse(json)
    expect([read(json), read(YAML.stringify(value))]).toEqual([value, value])
  })
  fc.assert(property, { seed: 1 })
})

test.each([
  ['', null],
  ['# Nothing yet\n', null],
  ['\uFEFF---\r\na: 1\r\n---\r\n', { a: 1 }],
  ['a: 1\rb: |\r  two\r', { a: 1, b: 'two\n' }],
  ['```yaml\na: |\n  ```\n  code\n  ```\n```\n', { a: '```\ncode\n```\n' }],
  ['a: one\u00A0two', { a: 'one\u00A0two' }],
  ['a: &a {x: 1}\nb: {<<: *a, y: 2}', { a: { x: 1 }, b: { x: 1, y: 2 } }],
  [`- &a {x: 1}\n${lines(500, () => '- *a')}`, Array.from({ length: 501 }, () => ({ x: 1 }))],
  ['['.repeat(100) + ']'.repeat(100), JSON.parse('['.repeat(100) + ']'.repeat(100))],
])('good file %# is read', (text, value) => expect(read(text)).toEqual(value))

test.each([
  ['a: 1\nb: [', 'at line 2'],
  ['a: 1\nb: 2\na: 3', 'at line 3, column 1: The key "a" is there twice'],
  [`${lines(300, (n) => `k${n}: 1`)}\nk0: 2`, 'at line 301'],
  ['a: 1\n---\nb: 2', 'at line 2, column 1: A second document'],
  ['a:\u00A01\nb: 2', 'line 1, column 1: This line has a no-break space'],
  ['a:\n\u00A0\u00A0b: 2', 'line 2, column 1: This line has a no-break space'],
  ['// Mine\n{"a": 1}', 'A comment begins with #'],
  ['a: *important*', 'put it in quotes'],
  ['a: &self [*self]', 'needs a finished anchor'],
  ['a: &x 1\nb: &x [*x]', 'needs a finished anchor'],
  ['a: {<<: 1}', 'Merge sources must be maps'],
  [doubling('[x]', (alias) => `[${alias}, ${alias}]`), 'once its aliases are written out'],
  [doubling('[]', (alias) => `[${alias}, ${alias}]`), 'once its aliases are written out'],
  [doubling('{}', (alias) => `{<<: [${alias}, ${alias}]}`), 'once its aliases are written out'],
  [`- &a ${'x'.repeat(100_000)}\n${lines(20, () => '- *a')}`, 'once its aliases are written out'],
  [lines(2001, (n) => `- &a${n} 1\n- *a${n}`), 'more than 2,000 aliases'],
  ['['.repeat(999_999), 'more than 100 levels deep'],
  ['- '.repeat(400_000), 'more than 100 levels deep'],
  [`a0: &a0 []\n${lines(101, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`, 'more than 100 levels deep'],
  ['x'.repeat(1_000_001), 'larger than the 1 MB'],
])('bad file %# names its cause', (text, cause) => {
  expect(() => read(text)).toThrow(InputError)
  expect(() => read(text)).toThrow(cause)
})

test('empty keys are dropped only as deep as asked', () => {
  expect(withoutEmptyKeys(read('a:\nb: [{c: , d: {e: }}]'), 2)).toEqual({ b: [{ d: { e: null } }] })
})
