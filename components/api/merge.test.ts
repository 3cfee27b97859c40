import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CONFLICT, isEqual, merge } from './merge'

test('changes to different fields are both kept, removals included', () => {
  const base = { name: 'a', caps: { cost: 1, seconds: 2 }, user: 'ana' }
  const mine = { name: 'b', caps: { cost: 9, seconds: 2 }, user: 'ana' }
  const theirs = { name: 'a', caps: { cost: 1, seconds: 7 } }
  expect(merge(base, mine, theirs)).toStrictEqual({ name: 'b', caps: { cost: 9, seconds: 7 } })
})

test.each([
  [{ text: 'a' }, { text: 'b' }, { text: 'c' }],
  [[1], [1, 2], [1, 3]],
  [{ text: 'a' }, null, { text: 'c' }],
  [null, { text: 'b' }, { text: 'c' }],
])('%j changed to both %j and %j is a conflict', (base, mine, theirs) =>
  expect(merge(base, mine, theirs)).toBe(CONFLICT),
)

test('a merge never drops a change, and does not depend on who was first', () => {
  const record = fc.dictionary(fc.constantFrom('a', 'b', 'constructor'), fc.integer({ min: 0, max: 2 }))
  fc.assert(
    fc.property(record, record, record, (base, mine, theirs) => {
      const merged = merge(base, mine, theirs)
      expect(isEqual(merge(base, theirs, mine), merged)).toBe(true)
      if (merged === CONFLICT) return
      const [before, after] = [base, merged].map((value) => new Map(Object.entries(value)))
      for (const [name, value] of [mine, theirs].flatMap((side) => Object.entries(side)))
        if (before.get(name) !== value) expect(after.get(name)).toBe(value)
    }),
    { seed: 1, numRuns: 500 },
  )
})
