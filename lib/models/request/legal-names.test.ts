import fc from 'fast-check'
import { expect, test } from 'vitest'
import { legalNames, TOOL_NAME } from './legal-names'

test('every name maps to a legal one and back, and a legal one to itself', () => {
  const name = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.string({ unit: fc.constantFrom('a', '.', '_', '2'), maxLength: 4 }),
    fc.string({ maxLength: 3 }).map((end) => 'long'.repeat(16) + end),
  )
  const property = fc.property(fc.uniqueArray(name, { maxLength: 40, size: 'max' }), (names) => {
    const { sent, ours } = legalNames(names, TOOL_NAME)
    for (const name of names) {
      expect(sent.get(name)).toMatch(TOOL_NAME)
      expect(ours.get(sent.get(name)!)).toBe(name)
      if (TOOL_NAME.test(name)) expect(sent.get(name)).toBe(name)
    }
  })
  fc.assert(property, { seed: 1 })
})
