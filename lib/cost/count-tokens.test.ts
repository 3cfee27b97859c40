import fc from 'fast-check'
import { countTokens as exactly } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { countTokens, countTool } from './count-tokens'

test('a special token in a text is text', () => {
  expect(countTokens('<|endoftext|>')).toBeGreaterThan(1)
})

test('any text up to 65,536 characters has the count that the tokenizer gives it whole', () => {
  const unit = fc.constantFrom(
    'a',
    'word',
    'It',
    "'s",
    ' ',
    '  ',
    '\n',
    '\r\n',
    '12',
    '/',
    '.',
    'é',
    '日',
    '😀',
    '\ud83d',
  )
  const texts = fc.string({ unit, minLength: 600, maxLength: 5000, size: 'max' })
  fc.assert(
    fc.property(texts, (text) => countTokens(text) === exactly(text)),
    { seed: 1, numRuns: 50 },
  )
})

test.each([
  ['any code points', fc.string({ unit: 'binary', maxLength: 300, size: 'max' })],
  [
    'letters that make no word',
    fc.stringMatching(/^[a-e]{0,60}( [а-яё\ufeff]{1,30}| [一-三]{1,30}| [A-Za-z]{1,30})*$/),
  ],
  ['base64', fc.base64String({ maxLength: 400, size: 'max' })],
  ['pieces of about 1,000 bytes', fc.string({ unit: fc.constantFrom('a', 'b'), minLength: 997, maxLength: 1003 })],
])('the count is the tokenizer’s for %s', (_, texts) => {
  fc.assert(
    fc.property(texts, (text) => countTokens(text) === exactly(text)),
    { seed: 1, numRuns: 100 },
  )
})

test('each punctuation mark, symbol and number form is cut from its neighbours as the tokenizer cuts it', () => {
  const signs = Array.from({ length: 0xc00 }, (_, index) => String.fromCharCode(0x2000 + index)).concat('\ufffd')
  const texts = signs.map((sign) => `It${sign}s é ${sign}word,${sign}${sign}\n/12${sign}34  ${sign}`)
  expect(texts.filter((text) => countTokens(text) !== exactly(text))).toEqual([])
})

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n')

test.each([
  ['rows', lines(20_000, (index) => JSON.stringify({ id: index, name: `Item ${index * 7919}`, open: index % 3 > 0 }))],
  [
    'prose, then figures',
    lines(8000, (index) =>
      index < 4000 ? 'It was a bright, cold day, and the train was late.' : `${index ** 3},${index / 7}`,
    ),
  ],
  ['Japanese', lines(9000, (index) => `${index}番目の行は、今日の天気について書かれています。`)],
])('a long text is sampled to within 2%%: %s', (_, text) => {
  expect(Math.abs(countTokens(text) / exactly(text) - 1)).toBeLessThan(0.02)
})

test.each(['a', ' ', '😀'])('counts 10 MB of %j', (character) => {
  const ratio = countTokens(character.repeat(10_000_000)) / (exactly(character.repeat(10_000)) * 1000)
  expect(ratio).toBeGreaterThan(0.7)
  expect(ratio).toBeLessThan(1.3)
})

test("a tool's outline reaches nested fields, even ones named like keywords", () => {
  const inner = { type: 'object', properties: { description: { type: 'string', description: 'free text' } } }
  const parameters = { type: 'object', properties: { items: { type: 'array', items: inner } } }
  expect(countTool({ name: 'add', description: 'Adds', parameters }).outline).toEqual({ words: 6, fields: 2 })
})
