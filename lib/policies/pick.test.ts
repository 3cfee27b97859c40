import { expect, test } from 'vitest'
import { checkedPolicy, pick } from './pick'

const ORDERS = '{"orders": [{"id": 12345678901234567891, "total": 5}, {"id": 12345678901234567892, "total": 50}]}'

test.each([
  ['orders[*].total', '[5,50]'],
  ['orders[?total > `10`].id', '[12345678901234567892]'],
  ['orders[?id == `12345678901234567891`].total', '[5]'],
  ['orders[*].totl', '[Nothing matched orders[*].totl. The result is an object with the fields: orders.]'],
])('pick:%s', (expression, text) => {
  for (const result of [ORDERS, `\uFEFF\r\n${ORDERS}\r\n`]) expect(pick(result, expression).text).toBe(text)
})

test('what cannot be picked passes as it is, with the cause', () => {
  expect(pick('{cut off', 'a')).toEqual({ text: '{cut off', outcome: 'not-json' })
  expect(pick(ORDERS, 'abs(orders)')).toMatchObject({
    text: ORDERS,
    outcome: 'failed',
    problem: expect.stringContaining('abs'),
  })
})

test('a policy is read as people type it, or refused with what was expected', () => {
  expect(checkedPolicy(' Window: 2,000 ')).toEqual({ kind: 'window', tokens: 2000 })
  expect(checkedPolicy('pick:{a: b}')).toEqual({ kind: 'pick', expression: '{a: b}' })
  for (const bad of ['head', 'head:0', 'mask:1.5', 'window:-1', 'window:1,5'])
    expect(() => checkedPolicy(bad)).toThrow('whole number')
  for (const bad of ['', 'tail:5', 'full:5'])
    expect(() => checkedPolicy(bad)).toThrow('expected full, compact, head:TOKENS')
  expect(() => checkedPolicy('pick:a[')).toThrow('not a JMESPath expression')
})
