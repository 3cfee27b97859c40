import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeRun } from '../../cli/terminal/describe-run'
import { summaryOf } from '../../cost/summary'
import { lastTurn, play } from '../../loop/harness.test-support'
import { answerOf, isUnscripted } from '../../trace/answer'
import { Script } from '../../scenario/script'
import { spelledNumber } from './read-number'
import { understand } from './understand'

const PAY = ['(pay|send) {to:name} {amount:money} [now]']

test('a word or sign that no wording names is never passed over', () => {
  const words = ['Pay', 'Noor', '1,500']
  const strangers = fc.constantFrom('not', "don't", 'never', 'half', '-', '%', '€', '7', 'if', '🚫', '不', '"', 'Ben')
  expect(understand(words.join(' '), PAY)).toEqual({ to: 'Noor', amount: '1500' })
  fc.assert(
    fc.property(fc.nat(3), strangers, (at, word) => !understand(words.toSpliced(at, 0, word).join(' '), PAY)),
    { seed: 1, numRuns: 300 },
  )
})

test('a message that can be read in two ways is not understood', () => {
  const wording = ['add {a:number} [and] {b:number}']
  expect(understand('add twenty and five', wording)).toEqual({ a: '20', b: '5' })
  expect(understand('add one hundred and twenty five', wording)).toBeUndefined()
})

test.each([
  ['one hundred twenty thousand', 120_000],
  ['one million two hundred thousand and six', 1_200_006],
  ['a thousand five hundred', 1500],
  ['1.1 k', 1100],
  ['1,234.50', 1234.5],
  ...['1,50', '007', 'twenty ten', 'two three', 'thousand', 'one hundred and', 'one thousand thousand', ''].map(
    (text) => [text, NaN],
  ),
])('"%s" is %d', (text, value) => {
  expect(spelledNumber(text.split(' '))).toBe(value)
})

test.each([
  [{ asks: ['(pay'] }, 'do not pair up'],
  [{ asks: ['{a:colour}'] }, 'The kinds are number'],
  [{ asks: ['<payee>'] }, 'no phrase <payee>'],
  [{}, 'asks'],
])('the topic %j is refused with its cause', (topic, cause) => {
  expect(() => Script.parse([{ ...topic, rules: [] }])).toThrow(cause)
})

test('a `message` pattern matches anywhere, and braces that name nothing stay', async () => {
  const script = [{ message: String.raw`in (?<city>\w+)`, rules: [{ say: '{{city}} {{message}} {{a from b}}' }] }]
  const run = await play({ scenario: { script }, message: 'Is it cold in Oslo at night?' })
  expect(answerOf(lastTurn(run))).toBe('Oslo {{message}} {{a from b}}')
})

test('a message with no rule is marked, and the command line says what to do', async () => {
  const run = await play({ message: 'Write me a poem.' })
  expect(isUnscripted(lastTurn(run))).toBe(true)
  expect(describeRun(summaryOf('id', run), run)).toContain('--model human')
})
