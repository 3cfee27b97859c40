import { expect, test } from 'vitest'
import { calculate } from './calculator'
import { calculatorQuery, readCalculatorInput, readCalculatorQuery } from './calculator-input'
import { priced } from '../runs.test-support'

const run = (given, model) => calculate(readCalculatorInput(given), model)
const first = { observation: 12_000, sliced: 400, sends: 4, price: 3 }

test('12,000 tokens sent 4 times, against 400', () => {
  expect(run(first)).toMatchObject({
    fat: { tokens: 48_000, costUsd: 0.144, seconds: 2.4 },
    sliced: { tokens: 1600, costUsd: 0.0048 },
    ratio: 30,
    formula: '12,000 tokens × 4 sends × 1 attempt = 48,000 tokens',
  })
})

test('three attempts take three times the tokens and time', () => {
  expect(run({ observation: 5000, sends: 1 }).fat).toMatchObject({ tokens: 5000, seconds: 0.25 })
  expect(run({ observation: 5000, sends: 1, attempts: 3 }).fat).toMatchObject({ tokens: 15_000, seconds: 0.75 })
})

test('cached, the first send is a write and the others are reads', () => {
  expect(run({ ...first, cached: true }).fat.costUsd).toBe(0.0558)
})

test('a fleet', () => {
  const { fleet } = run({ ...first, people: '100,000,000', turns: 20, toolShare: '25%', callsEach: 2 })
  expect(fleet).toEqual({ callsPerDay: 1e9, fatUsdPerMonth: 4.32e9, slicedUsdPerMonth: 1.44e8 })
})

test('a model brings its cache minimum and its tiers, or no price', () => {
  const sonnet = priced('anthropic', 'claude-sonnet-4-5')
  expect(run({ ...first, cached: true }, sonnet)).toMatchObject({
    fat: { costUsd: 0.0558 },
    sliced: { costUsd: 0.0048 },
  })
  expect(run({ observation: 100_000, base: 150_000, sends: 1 }, sonnet).fat.costUsd).toBe(1.5)
  expect(run(first, priced('openai', 'gpt-99'))).toMatchObject({
    fat: { costUsd: null },
    ratio: 30,
    fleet: { fatUsdPerMonth: null },
  })
})

test('failures add the expected retries, up to the budget', () => {
  expect(run({ ...first, failureRate: 0.5, retries: 2 })).toMatchObject({ fat: { tokens: 84_000 }, successRate: 0.875 })
  expect(run({ ...first, failureRate: 1, retries: 3 })).toMatchObject({ expectedTries: 4, successRate: 0 })
})

test.each([{}, { base: 20_000 }, { base: 3000, cached: true }, { price: 0 }])(
  'slicing stops paying where it says: %j',
  (more) => {
    const { breakEvenSlices, fat } = run({ ...first, ...more })
    const key = fat.costUsd ? 'costUsd' : 'tokens'
    const slicedAt = (extraSlices) => run({ ...first, ...more, extraSlices }).sliced[key]
    expect(slicedAt(breakEvenSlices - 1)).toBeLessThan(fat[key])
    expect(slicedAt(breakEvenSlices)).toBeGreaterThanOrEqual(fat[key])
  },
)

test('each extra slice is one more call that carries the slices so far', () => {
  expect(run({ ...first, base: 1000, extraSlices: 2 }).sliced.tokens).toBe(1400 + 1800 + 4 * 2200)
  expect(run({ observation: 400, sliced: 400 }).breakEvenSlices).toBe(0)
})

test('its state survives a URL', () => {
  const input = readCalculatorInput({ sends: 9, cached: true, model: 'ollama:qwen3:0.6b', failureRate: 1e-7 })
  expect(readCalculatorInput(Object.fromEntries(new URLSearchParams(calculatorQuery(input))))).toEqual(input)
  expect(calculatorQuery(readCalculatorInput({}))).toBe('')
})

test.each(['', '0', '-1', '1.5', '1,5', 'many', '0x10', '1e99'])('refuses %j sends', (sends) => {
  expect(() => readCalculatorInput({ sends })).toThrow(`sends takes a whole number from 1 to 100,000, not "${sends}".`)
})

test('the money formula names the tokens at each rate', () => {
  const formulaOf = (given) => calculate(readCalculatorInput(given)).costFormula
  expect(formulaOf({})).toBe('48,000 tokens × $3 per million = $0.144')
  expect(formulaOf({ cached: true })).toBe('(12,000 written × $3.75 + 36,000 read × $0.30) per million = $0.0558')
})

test('a bad value in an address is named, and the others are kept', () => {
  const { input, problems } = readCalculatorQuery('sends=many&observation=5000&lesson=3')
  expect(input).toMatchObject({ sends: 4, observation: 5000 })
  expect(problems).toEqual(['sends takes a whole number from 1 to 100,000, not "many".'])
})
