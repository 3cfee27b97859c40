import fc from 'fast-check'
import { expect, test } from 'vitest'
import { choiceOf, expressionOf, withField } from './choose-fields'
import { outlineOf } from './outline'
import { pick } from './pick'

const result = {
  total: 2,
  'the items': [
    { id: 1, by: { name: 'Ada', age: 36 } },
    { id: 2, late: [[{ x: 1, y: 2 }]] },
  ],
}

test('chosen fields stay where they were, and a field that only a later item has is offered', () => {
  const outline = outlineOf(result)
  const items = new Map([
    ['by', new Map([['name', true]])],
    ['late', new Map([['y', true]])],
  ])
  const expression = expressionOf(outline, new Map([['the items', items]]))
  expect(expression).toBe('{"the items": "the items"[*].{by: by.{name: name}, late: late[*][*].{y: y}}}')
  expect(JSON.parse(pick(JSON.stringify(result), expression).text)).toEqual({
    'the items': [
      { by: { name: 'Ada' }, late: null },
      { by: null, late: [[{ y: 2 }]] },
    ],
  })
})

test('unticking one field of a whole value keeps the others, and a filter is no choice', () => {
  const outline = outlineOf(result)
  expect(withField(outline, true, 'the items', undefined)).toEqual(new Map([['total', true]]))
  expect(withField(outline, new Map([['total', true]]), 'total', undefined)).toBeUndefined()
  for (const expression of ['"the items"[?id > `1`]', '{sum: total}', '{'])
    expect(choiceOf(outline, expression)).toBeUndefined()
})

test('under any field name, an expression reads back as its choice and picks that field', () => {
  const names = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.string(),
    fc.constantFrom('let', 'in', 'null', 'a`1`', 'constructor'),
  )
  fc.assert(
    fc.property(names, (name) => {
      fc.pre(name !== 'other' && name !== '__proto__')
      const rows = [{ [name]: 7, other: 8 }]
      const [outline, choice] = [outlineOf(rows), new Map([[name, true]])]
      const expression = expressionOf(outline, choice)
      expect(choiceOf(outline, expression)).toEqual(choice)
      expect(JSON.parse(pick(JSON.stringify(rows), expression).text)).toEqual([{ [name]: 7 }])
    }),
    { seed: 9, numRuns: 300 },
  )
})
