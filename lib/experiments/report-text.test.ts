import { expect, test } from 'vitest'
import { formatRate } from './report-text'

test.each([
  [0, '0%'],
  [1 / 5000, '0.1%'],
  [0.004, '0.4%'],
  [0.5, '50%'],
  [0.996, '99.6%'],
  [4999 / 5000, '99.9%'],
  [1, '100%'],
])('only none reads as none, and only all as all: %d is %s', (rate, text) => {
  expect(formatRate(rate)).toBe(text)
})
