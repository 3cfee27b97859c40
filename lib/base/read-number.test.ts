import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readNumber, UNBOUNDED, writeNumber } from './read-number'

const plain = { min: 0, max: UNBOUNDED }
const rules = {
  plain,
  usd: { ...plain, unit: 'usd' },
  whole: { ...plain, whole: true },
  count: { ...plain, unit: 'count' },
  share: { min: 0, max: 1, unit: 'share' },
  percent: { min: 0, max: 100, unit: 'percent' },
}

test.each([
  ['usd', ['0,50', '0.50', '.5', ',5', '$0.5', ' 0,50 $', '0,500', '0.5 USD', '０.５', '5e-1'], 0.5],
  ['usd', ['1,234.50', '1.234,50', '1 234,5', "1'234.5", '$1,234.5', '1.2345k'], 1234.5],
  ['usd', ['1.250', '1,25'], 1.25],
  ['whole', ['20k', '20 K', '20,000', '20 000', '20_000', '2e4', '0,02m'], 20_000],
  ['whole', ['1.1m', '1,100,000', '1.100.000'], 1_100_000],
  ['count', ['12,500', '12,5k'], 12_500],
  ['share', ['7%', '7 %', '0,07'], 0.07],
  ['percent', ['7%', '7'], 7],
])('%s reads %j as %d', (rule, texts, value) => {
  for (const text of texts) expect(readNumber(text, rules[rule]), text).toEqual({ value })
})

test.each([
  ['usd', '1,500', '1,500 could mean 1500 or 1.5.'],
  ['whole', '12.000', '12.000 could mean 12000 or 12.'],
  ['whole', '1,500k', '1,500k could mean 1500000 or 1500.'],
  ['plain', '5m', 'The m could mean minutes or millions.'],
  ['whole', '$5', 'This is not an amount of money.'],
  ['usd', '5%', 'This is not a percentage.'],
])('%s refuses %s with its cause', (rule, text, cause) => expect(readNumber(text, rules[rule])).toEqual({ cause }))

test.each(['', '0,', '5.', '.', '$', '-1', '1,2,3', '1 5', '1,000,00', '1.000.5', '€5', '0x10', '1e999', 'none'])(
  '%j is no amount',
  (text) => expect(readNumber(text, rules.usd).value).toBeUndefined(),
)

test('a field reads back what it shows', () => {
  const readsBack = (value, rule) => readNumber(writeNumber(value, rule), rule).value === value
  fc.assert(
    fc.property(fc.nat(), (n) => readsBack(n, rules.whole) && readsBack(n / 1000, rules.usd)),
    { seed: 1 },
  )
})
