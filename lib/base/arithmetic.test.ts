import { expect, test } from 'vitest'
import { evaluate } from './arithmetic'

test.each([
  ['1840 / 4', 460],
  ['0.1 + 0.2', 0.3],
  ['(178.15 - 178) * 1500', 225],
  ['2 ^ 53 - 1', 9_007_199_254_740_991],
  ['sqrt(16) * max(1, 2)', 8],
  ['2 ** 10 × 3 ÷ 4 − 1', 767],
])('%s is %d', (expression, value) => expect(evaluate(expression)).toBe(value))

test.each(['1 / 0', '1,840 / 4', 'x = 1', 'f(x) = x', 'constructor', '"a".length', '1e9!', 'random()', '1 < 2'])(
  '%s is refused',
  (expression) => expect(() => evaluate(expression)).toThrow(),
)
