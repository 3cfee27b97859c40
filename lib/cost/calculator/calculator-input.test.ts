import { expect, test } from 'vitest'
import { readCalculatorInput } from './calculator-input'

test('values are read as people type them', () => {
  const typed = { observation: '20k', price: '$0,50', throughput: '12,500', toolShare: '7%' }
  expect(readCalculatorInput(typed)).toMatchObject({
    observation: 20_000,
    price: 0.5,
    throughput: 12_500,
    toolShare: 0.07,
  })
})

test('a value that could be two numbers is refused with both', () =>
  expect(() => readCalculatorInput({ price: '1,250' }, (key) => `--${key}`)).toThrow(
    '--price takes a number from 0 to 100000, not "1,250". 1,250 could mean 1250 or 1.25.',
  ))
