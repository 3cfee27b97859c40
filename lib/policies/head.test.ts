import fc from 'fast-check'
import { expect, test } from 'vitest'
import { head } from './head'

const count = (text) => Math.ceil(Buffer.byteLength(text) / 4)
const lines = (length) => Array.from({ length }, (_, at) => `line ${at + 1}\n`).join('')

test('a text within the limit is counted once and kept', () => {
  const seen = []
  expect(head('one two', 5, (text) => seen.push(text))).toEqual({ text: 'one two', tokens: 1, kept: 7 })
  expect(seen).toEqual(['one two'])
})

test('cuts at a line end, uses the room, and says what is missing', () => {
  const { text, tokens } = head(lines(1200), 200, count)
  expect(text).toMatch(/^line 1\n[^]*\nline (\d+)\n\[Trimmed: only the first \1 of 1,200 lines are shown/)
  expect(tokens).toBeGreaterThan(190)
  expect(tokens).toBeLessThanOrEqual(200)
})

test('one long line is cut between characters', () => {
  expect(head('👨‍👩‍👧'.repeat(500), 100, count).text).toMatch(/^(?:👨‍👩‍👧)+\n\[Trimmed: .* characters/u)
})

test('with no room the note stands alone, unless the text is shorter than the note', () => {
  expect(head(lines(100), 1, count).text).toMatch(/^\[Trimmed/)
  expect(head('a text of a few words only', 1, count).text).toBe('a text of a few words only')
})

test('counts a small share of 10 MB', () => {
  let counted = 0
  head(lines(900_000), 25_000, (text) => ((counted += text.length), count(text)))
  expect(counted).toBeLessThan(700_000)
})

test('any text gives its own start, within the limit', () => {
  const piece = fc.tuple(fc.constantFrom('a', '\n', '\r\n', '😀', '語', ' '), fc.nat(400))
  fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 30, max: 600 }), (pieces, limit) => {
      const text = pieces.map(([unit, times]) => unit.repeat(times)).join('')
      const shown = head(text, limit, count)
      expect(shown.tokens).toBe(count(shown.text))
      expect(shown.tokens).toBeLessThanOrEqual(limit)
      expect(shown.text.startsWith(text.slice(0, shown.kept))).toBe(true)
      expect(shown.text.isWellFormed()).toBe(true)
      expect(shown.kept === text.length).toBe(count(text) <= limit)
    }),
    { seed: 1, numRuns: 300 },
  )
})
