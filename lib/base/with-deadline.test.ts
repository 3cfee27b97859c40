import { expect, test } from 'vitest'
import { matchPattern, withDeadline } from './with-deadline'

test('a pattern that runs away is stopped and named, and the next one runs', () => {
  expect(() => matchPattern('^(a+)+$', `${'a'.repeat(80)}!`)).toThrow('The pattern /^(a+)+$/ was stopped after 1 s.')
  expect(matchPattern('total.(?<sum>\\d+)', 'TOTAL\n42')?.groups).toEqual({ sum: '42' })
})

test('a compiled pattern keeps its own flags and no position', () => {
  const pattern = /a/g
  expect(['a', 'a', 'A'].map((text) => matchPattern(pattern, text)?.index)).toEqual([0, 0, undefined])
})

test("the work's own error is passed on", () => {
  expect(() => withDeadline('It', () => JSON.parse('{'))).toThrow(SyntaxError)
})
