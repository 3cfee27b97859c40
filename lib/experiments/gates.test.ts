import { expect, test } from 'vitest'
import { costGate, junitOf } from './gates'

const variant = { name: 'slim', rate: 1, trials: 4, errors: 0 }

test.each([
  [variant, 0.1 + 0.2, undefined],
  [variant, 0.31, 'slim cost $0.31 a run, above --max-mean-cost $0.30.'],
  [variant, null, expect.stringContaining('no known price')],
  [{ ...variant, errors: 5 }, 0.01, 'slim has too few answers to be judged.'],
])('a cost passes only if it is known, and within the most, %#', (tried, usd, problem) =>
  expect(costGate(tried, usd, 0.3).problem).toEqual(problem),
)

test('what an agent printed stays text in JUnit', () => {
  const xml = junitOf('a & b', [
    { subject: '"x"', name: 'Passes', problem: '<no>', detail: '\u001b[31m]]>\0\uD800 é😀' },
  ])
  expect(xml).toContain('name="a &#38; b" tests="1" failures="1"')
  expect(xml).toContain(
    'classname="&#34;x&#34;" name="Passes"><failure message="&#60;no&#62;">[31m]]&#62; é😀</failure>',
  )
})
