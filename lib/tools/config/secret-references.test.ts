import { expect, test } from 'vitest'
import { fill, fillUrl, referencesIn } from './secret-references'

const secrets = (name) => ({ A: '$& ${B}', EMPTY: '', ESCAPED: 'a%40b/c' })[name]

test('finds each name once, and none behind a doubled dollar', () => {
  expect(referencesIn({ one: '${A} ${B}', two: '${A} $C $${D}' })).toEqual(['A', 'B'])
})

test('a value is filled in as text', () => {
  expect(fill('${A}, $${A}', secrets)).toBe('$& ${B}, ${A}')
  expect(fillUrl('https://a.test/?k=${ESCAPED}', secrets)).toBe('https://a.test/?k=a%40b%2Fc')
})

test.each(['B', 'EMPTY'])('%s has no value, and the error names it', (name) => {
  expect(() => fill(`\${${name}}`, secrets)).toThrow(`The secret ${name} has no value`)
})
