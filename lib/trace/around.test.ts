import fc from 'fast-check'
import { expect, test } from 'vitest'
import { beyondResult, withResult } from './around'
import { textContent } from '../base/content'

test('an observation comes back as it was, whatever it shares with its result', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '🙂'), maxLength: 6 })
  const content = fc.array(
    fc.oneof(
      text.map((text) => ({ type: 'text', text })),
      fc.constant({ type: 'image' }),
    ),
    { maxLength: 2 },
  )
  const holds = fc.property(content, content, (shown, result) => {
    expect(withResult(beyondResult(shown, result), { result }).content ?? result).toEqual(shown)
  })
  fc.assert(holds, { seed: 1, numRuns: 2000 })
})

test('a result inside its observation is not kept again, and is shortened where the result was', () => {
  const kept = beyondResult(textContent('<a>result</a>'), textContent('result'))
  expect(kept).toEqual({ around: ['<a>', '</a>'] })
  expect(withResult(kept, { result: textContent('res'), clipped: true })).toEqual({
    content: textContent('<a>res</a>'),
    clipped: true,
  })
})
