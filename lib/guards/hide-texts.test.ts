import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hideTexts } from './hide-texts'
import { flatten, holdsAny } from './private-texts'

const texts = ['12 HARBOUR STRASSE', 'HIV', '3260']

test.each([
  ['At 12 **Härbour**\n Straße, 🙂 ok', 'At ■, 🙂 ok'],
  [String.raw`{"at":"12 H\u00e4rbour Stra\u00dfe"}`, '{"at":"■"}'],
  ['hiv in the archive', '■ in the archive'],
  ['13260 and 3260.', '13260 and ■.'],
])('%j becomes %j', (text, hidden) => expect(hideTexts(text, texts, '■')).toBe(hidden))

test('the leak check finds nothing in what is left', () => {
  const piece = fc.constantFrom('12', ' ', '\n', 'Härbour', 'straße', '*', 'hiv', '3260', '🙂', '\u200b', 'ﬁ', '.')
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      expect(holdsAny(flatten(hideTexts(pieces.join(''), ['12 HARBOUR', '3260'], '■')), ['12 HARBOUR'])).toBe(false)
    }),
    { seed: 1, numRuns: 500 },
  )
})
