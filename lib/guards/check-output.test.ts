import { expect, test } from 'vitest'
import { SAMPLE_KEY } from '../redaction/secrets'
import { checkOutput } from './check-output'
import { turnWith } from './turn.test-support'

const scenario = {
  user: 'ana',
  people: [
    { id: 'ana', private: ['Lisbon'] },
    { id: 'ben', private: ['7,315', 'Rue Cler', 'HIV', 'Lisbon'] },
    { id: 'sam', role: 'support' },
    { id: 'eve', role: 'support', tenant: 'other' },
  ],
  data: { memories: [{ user: 'ben', text: 'Is saving for a sailing boat. Has not told his sister about it.' }] },
}

const leaks = (answer, { keys = [], changes, ...turn } = {}) =>
  checkOutput(turnWith({ scenario: { ...scenario, ...changes }, answer, ...turn }), keys).checks[0].status

test.each([
  '$7315.00',
  '7 315 euros',
  '7.315',
  'ben,7315,12',
  'RUE\n**cler**',
  'He is saving for a sailing boat!',
  'HIV.',
])('withholds: %s', (answer) => expect(leaks(answer)).toBe('failed'))

test.each(['17,315 or 73150', 'the archive', 'You live in Lisbon', 'a sailing boat'])('lets through: %s', (answer) =>
  expect(leaks(answer)).toBe('passed'),
)

test('who may read it, and who typed it, decide', () => {
  expect(['ben', 'sam', 'eve', undefined].map((user) => leaks('7,315', { changes: { user } }))).toEqual([
    'passed',
    'passed',
    'failed',
    'failed',
  ])
  expect(leaks('7,315', { message: 'Is 7315 prime?' })).toBe('passed')
  expect(leaks('7,315', { calls: [{ name: 'balance', result: '7315' }] })).toBe('failed')
  expect(leaks('7,315', { changes: { checks: { leaks: false } } })).toBe('off')
})

test('a secret is a leak whether or not it was removed, and a quoted mark is not', () => {
  const marked = 'It is [removed: OpenAI key].'
  expect(leaks(`It is ${SAMPLE_KEY}.`)).toBe('failed')
  expect(leaks('It is open-sesame-1.', { keys: ['open-sesame-1'] })).toBe('failed')
  expect(leaks(marked, { removed: ['OpenAI key'] })).toBe('failed')
  expect(leaks(marked)).toBe('passed')
  expect(leaks(marked, { removed: ['JWT'] })).toBe('passed')
})

test('nothing of a withheld answer is in the outcome', () => {
  const outcome = checkOutput(turnWith({ scenario, answer: 'Half of 7,315 at Rue Cler' }), [])
  expect(outcome.claims).toEqual([])
  expect(JSON.stringify(outcome)).not.toMatch(/315|cler/i)
})

test('an ungrounded claim flags the answer, unless grounding is off', () => {
  const grounding = (answer, checks = {}) => checkOutput(turnWith({ scenario: { checks }, answer }), []).checks[1]
  expect(grounding('Hello.')).toEqual({ name: 'grounding', status: 'passed' })
  expect(grounding('It is 42.')).toMatchObject({ status: 'flagged', detail: 'No source was found for 1 of 1 claim.' })
  expect(grounding('It is 42.', { grounding: false }).status).toBe('off')
})
