import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withNote } from './head'
import { pagesOf } from './pages'
import { windowOn } from './window'

const count = (text) => Math.ceil(Buffer.byteLength(text) / 4)
const reader = { tool: 'read_result', handle: 'r1' }
const fence = (body) => `<data>\n${body}\n</data>`
const units = ['a', 'word ', '\n', '\r\n', '😀', '👩‍👩‍👧', 'e\u0301', '漢', '🇸🇪']
const anyText = fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 1500, size: 'max' })
const spansOf = (pages) => Array.from({ length: pages.total(1).count }, (_, index) => pages.span(index + 1))

test('pages add up to the whole, keep to their budget and end between characters', () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 20, max: 300 }), (text, budget) => {
      const pages = pagesOf(text, budget, count)
      const spans = spansOf(pages)
      const starts = new Set([...new Intl.Segmenter().segment(text)].map(({ index }) => index))
      expect(spans.map((span) => text.slice(...span)).join('')).toBe(text)
      expect(pages.span(spans.length + 1)).toBeUndefined()
      expect(spans.filter((span) => count(text.slice(...span)) > budget || !starts.has(span[0]))).toEqual([])
      expect(spans.map(([start]) => pages.pageAt(start))).toEqual(spans.map((_, index) => index + 1))
    }),
    { seed: 1, numRuns: 100 },
  )
})

test('short lines are never split, and a page is the same in whatever order it is asked for', () => {
  const lines = fc.array(fc.string({ maxLength: 30 }), { minLength: 1, maxLength: 300, size: 'max' })
  fc.assert(
    fc.property(lines, fc.integer({ min: 30, max: 200 }), fc.nat(20), (all, budget, page) => {
      const text = all.map((line) => `${line}\n`).join('')
      const spans = spansOf(pagesOf(text, budget, count))
      expect(spans.filter(([, end]) => text[end - 1] !== '\n')).toEqual([])
      expect(pagesOf(text, budget, count).span(page + 1)).toEqual(spans[page])
    }),
    { seed: 2, numRuns: 100 },
  )
})

test('a budget smaller than a character still reaches the end, with no half of one', () => {
  const text = '😀a😀\n'
  expect(spansOf(pagesOf(text, 1, (part) => part.length * 5)).map((span) => text.slice(...span))).toEqual([...text])
})

test('a search finds a phrase wherever it is, and every view fits with its fence and note', () => {
  fc.assert(
    fc.property(anyText, anyText, fc.integer({ min: 150, max: 400 }), (before, after, limit) => {
      const window = windowOn(`${before}Need(le) 7${after}`, limit, reader, count, fence)
      const found = window.search('need(LE) 7', 1)
      expect(found.body).toContain('Need(le) 7')
      for (const { body, note } of [found, window.search('word', 1), window.page(1)]) {
        expect(body.isWellFormed()).toBe(true)
        expect(count(withNote(fence(body), note))).toBeLessThanOrEqual(limit)
      }
    }),
    { seed: 3, numRuns: 100 },
  )
})

test('a search falls back on the words, and says when there is nothing', () => {
  const text = `${'the usual line\n'.repeat(400)}refund limit is 40\n${'the usual line\n'.repeat(400)}`
  const window = windowOn(text, 200, reader, count, fence)
  expect(window.search('the limit of a refund', 1)).toMatchObject({
    body: expect.stringContaining('refund limit is 40'),
    note: expect.stringContaining('No exact match'),
  })
  expect(window.search('zebra', 1)).toEqual({ body: '', note: '[No match for "zebra". Search for other words.]' })
})

test('of a huge result only the pages that are read are laid out', () => {
  let counted = 0
  const window = windowOn('a line\n'.repeat(1e6), 500, reader, (text) => ((counted += text.length), count(text)), fence)
  expect(window.page(2).note).toMatch(/^\[Page 2 of about \d{4}\./)
  expect(counted).toBeLessThan(20_000)
})
