import fc from 'fast-check'
import { expect, test } from 'vitest'
import { SAMPLE_KEY } from '../redaction/secrets'
import { FAKE_SECRETS } from '../redaction/secrets.test-support'
import { guardStream } from './guard-stream'
import { turnWith } from './turn.test-support'

const KEYS = ['plain-given-key', 'a spaced kéy 😀 9']
const scenario = {
  user: 'ana',
  people: [{ id: 'ana' }, { id: 'ben', private: ['7,315', 'Rue Cler 12', '東京都港区'] }],
  data: { memories: [{ user: 'ben', text: 'Is saving for a sailing boat.' }] },
}
const stream = (chunks, checks = {}) => chunks.map(guardStream(turnWith({ scenario: { ...scenario, checks } }), KEYS))

function cut(text, sizes) {
  const chunks = []
  for (let at = 0; at < text.length; at += chunks.at(-1).length)
    chunks.push(text.slice(at, at + sizes[chunks.length % sizes.length]))
  return chunks
}

const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 })
const filler = fc
  .array(
    fc.constantFrom(
      'the ',
      'Rue ',
      'is saving ',
      '7 ',
      'a spaced ',
      '\n',
      '東京、',
      '😀',
      'sk- ',
      '**',
      'x'.repeat(400) + ' ',
    ),
  )
  .map((words) => words.join(''))

test('ordinary text streams word by word, and a false start is let go', () => {
  expect(stream(['Hel', 'lo wor', 'ld. ', '你好'])).toEqual(['', 'Hello ', 'world. ', '你好'])
  expect(stream(['On Rue ', 'Cler ', 'market '])).toEqual(['On ', '', 'Rue Cler market '])
})

test('no part of a secret or a private text is released, however it is cut', () => {
  const retold = [
    '7315',
    '7 315',
    '7,315',
    'rue  **CLER**\n12',
    'Ru\u200be Cler 12',
    '東京都港区',
    'is saving for a sailing boat',
  ]
  const plain = [...KEYS, encodeURIComponent(KEYS[1]), ...retold].map((secret) => ({ before: '', secret, after: '' }))
  fc.assert(
    fc.property(filler, fc.constantFrom(...FAKE_SECRETS, ...plain), filler, sizes, (start, leak, end, lengths) => {
      const safe = `${start} ${leak.before}`
      const released = stream(cut(`${safe}${leak.secret}${leak.after} ${end} done `, lengths)).join('')
      expect(safe.slice(0, released.length)).toBe(released)
    }),
    { seed: 1, numRuns: 3000 },
  )
})

test('text with no leak all comes through', () => {
  fc.assert(
    fc.property(filler, sizes, (start, lengths) => {
      expect(stream(cut(`${start} done. `, lengths)).join('')).toBe(`${start} done. `)
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('with the switches off only given keys are held', () => {
  const off = { secrets: false, leaks: false }
  expect(stream([`${SAMPLE_KEY} 7,315 `, `${KEYS[0]} `, 'more '], off)).toEqual([`${SAMPLE_KEY} 7,315 `, '', ''])
  expect(stream(['7,315 ', `${SAMPLE_KEY} `], { leaks: false })).toEqual(['7,315 ', ''])
  expect(stream([`${SAMPLE_KEY} `], { secrets: false })).toEqual([''])
})
