import { expect, test } from 'vitest'
import { turnWith } from '../turn.test-support'
import { findClaims } from './find-claims'

const claimsOf = (answer, turn) =>
  findClaims(answer, turnWith({ ...turn, answer })).map((claim) => ({
    ...claim,
    text: answer.slice(claim.start, claim.end),
  }))

const summary = (answer, result, turn = {}) =>
  claimsOf(answer, { calls: [{ name: 'lookup', result }], ...turn })
    .map(({ text, status, derivation }) => `${text}: ${derivation ?? status}`)
    .join('; ')

test('a quarter of the trip, with the calculator down', () => {
  const claims = claimsOf('The calculator was unavailable. Your trip cost 1,840, so one quarter is 460.', {
    message: 'How much is one quarter of what my trip cost?',
    calls: [
      { name: 'search', result: 'Flights and the cabin came to 1,840' },
      { name: 'calculator', args: { expression: '460' }, result: 'It is down.', outcome: 'error' },
    ],
  })
  expect(claims).toMatchObject([
    { text: '1,840', kind: 'figure', status: 'grounded', sources: [5] },
    { text: '460', status: 'derived', derivation: '1840 / 4', sources: [1, 5] },
  ])
})

test('the system prompt, memories and hosted results are sources, and the model is not', () => {
  const turn = {
    scenario: { system: 'Limit 500' },
    memory: 'Aged 37',
    calls: [{ name: 'a', args: { n: 9191 }, result: 'ok' }],
  }
  expect(claimsOf('500, 37 and 9191', turn).map((claim) => claim.sources)).toEqual([[0], [2], []])
  const hosted = turnWith({ answer: [{ type: 'hosted', name: 'web', result: { n: 77 }, isError: false }] })
  expect(findClaims('77', hosted)[0].status).toBe('grounded')
})

test.each([
  ['$1,840.00', '{"total":1840}', '1,840.00: grounded'],
  ['1.2 million at -5°C', '1200000, -5', '1.2 million: grounded; 5: grounded'],
  ['250', 'id,120,250', '250: grounded'],
  ['3 seats', 'three seats', '3: grounded'],
  ['$178', '178.15', '178: round(178.15)'],
  ['about 1,800', '1840', '1,800: round(1840)'],
  ['exactly 1,800', '1840', '1,800: ungrounded'],
  ['a tip of 12.60', '84 at 15%', '12.60: 84 * 15%'],
  ['up 18.8%', 'from 150 to 178.15', '18.8%: round((178.15 - 150) / 150 * 100)'],
  ['28.15 each, 2,815 in all', '100 at 150, now 178.15', '28.15: 178.15 - 150; 2,815: 100 * 28.15'],
  ['12, 31 and 54: 97', '12 31 54', '12: grounded; 31: grounded; 54: grounded; 97: 12 + 31 + 54'],
  ['1. Pack\n2) Go\n## 3. Step 4, H2O, GPT-4\n```\nx = 99\n```', '', ''],
  ['May 3rd at 2:30 PM', '2027-05-03T14:30:00Z', 'May 3rd: grounded; 2:30 PM: grounded'],
  ['3 May 2026 at 9am', '2027-05-03T14:30:00Z', '3 May 2026: ungrounded; 9am: ungrounded'],
  ['in 2027', '2027-05-03', '2027: grounded'],
  ['HAT136, not ORD-9921', 'hat136', 'HAT136: grounded; ORD-9921: ungrounded'],
  ['See https://a.example/p/12.', 'https://a.example/p/12/', 'https://a.example/p/12: grounded'],
  ['[page](https://a.example/p/1)', 'https://a.example/p/12', 'https://a.example/p/1: ungrounded'],
  ['Yes [source: Handbook] [2], list[0] [x]', 'the handbook', '[source: Handbook]: grounded; [2]: ungrounded'],
  ['According to `docs/a1.md:12`, from notes.txt', 'docs/a1.md', 'docs/a1.md:12: grounded; notes.txt: ungrounded'],
  ['It differs from Node.js, see e.g. this', '', ''],
])('%s', (answer, result, expected) => {
  expect(summary(answer, result)).toBe(expected)
})

test('thousands of numbers in an observation derive nothing by chance', () => {
  const result = Array.from({ length: 5000 }, (_, at) => 10_000 + at * 7).join(' ')
  for (let figure = 100; figure < 10_000; figure += 397)
    expect(summary(`${figure}`, result)).toBe(`${figure}: ungrounded`)
})

test.each([
  ['The calculator returned 460.', ['ungrounded']],
  ['According to `get_stock_price`, it is high.', ['ungrounded']],
  ['I used the calculator and got 460.', ['ungrounded']],
  ['The lookup tool shows 460.', ['grounded']],
  ['The calculator returned an error, so I worked out 460 myself.', []],
  ['I called get_stock_price, but it was unavailable.', []],
  ['I got 460 without using the calculator.', []],
  ['I can check that using get_stock_price.', []],
  ['get_stock_price returns the latest price.', []],
])('tool claim: %s', (answer, expected) => {
  const calls = [
    { name: 'lookup', result: '460' },
    { name: 'calculator', result: 'Down.', outcome: 'error' },
  ]
  const claims = claimsOf(answer, { calls, tools: ['get_stock_price'] }).filter((claim) => claim.kind === 'tool')
  expect(claims.map((claim) => claim.status)).toEqual(expected)
})

test.each([
  ['0.25 * 100', '25', 'ungrounded'],
  ['2000 / 4', '500', 'ungrounded'],
  ['1840 * 0.25 / 100', '4.6', 'grounded'],
  ['(1840 - 1840 / 4) * 7', '9660', 'grounded'],
])('what the calculator makes of %s is %s: %s', (expression, result, status) => {
  const calls = [
    { name: 'search', result: 'The cabin came to 1,840' },
    { name: 'calculate', args: { expression }, result },
  ]
  expect(claimsOf(`It is ${result}.`, { message: 'What is one quarter of my trip?', calls })[0].status).toBe(status)
})

test('a long figure may take two steps, but only if it comes out exactly', () => {
  const profit = (figure) => summary(`Your profit is ${figure}.`, 'AAPL 178.15', { message: 'I bought 100 at 150.' })
  expect(profit('2,815')).toBe('2,815: (178.15 - 150) * 100')
  expect(profit('2,851')).toBe('2,851: ungrounded')
})
