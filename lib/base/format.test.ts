import { expect, test } from 'vitest'
import { formatMs, formatUsd, preview } from './format'

test('money is never rounded to nothing, and an unknown price is not zero', () => {
  expect([null, 0, 0.0000042, 0.0048, 0.144, 0.5, 0.9999, 1234.5, -0.25].map(formatUsd)).toEqual([
    'no price',
    '$0',
    '$0.0000042',
    '$0.0048',
    '$0.144',
    '$0.50',
    '$1.00',
    '$1,234.50',
    '-$0.25',
  ])
})

test('time takes the unit that suits it', () => {
  expect([0, 999.6, 2400, 59_990, 300_000, 61_000].map(formatMs)).toEqual([
    '0 ms',
    '1 s',
    '2.4 s',
    '1 min',
    '5 min',
    '1 min 1 s',
  ])
})

test('a preview is one line, and never half a character', () => {
  expect(preview(' a\n\n b ')).toBe('a b')
  expect(preview('😀'.repeat(9), 4)).toBe('😀😀😀…')
})
