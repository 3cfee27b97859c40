import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { casesIn, verdictOn } from './wordings.test-support'

async function verdictsOn(file) {
  const verdicts = []
  for (const each of casesIn(readFileSync(new URL(`wordings/${file}`, import.meta.url), 'utf8')))
    verdicts.push({ ...each, verdict: await verdictOn(each) })
  return verdicts
}

test('plain questions get the right figure or action, and the rest are declined', { timeout: 120_000 }, async () => {
  expect((await verdictsOn('covered.txt')).filter(({ verdict }) => verdict !== 'right')).toEqual([])
})

// The held-out wordings were written after the rules. Fit no rule to them, or the share that is answered says nothing.
test.each([
  ['varied.txt', 0.8],
  ['held-out.txt', 0.8],
])('nothing in %s gets a wrong figure or action', { timeout: 120_000 }, async (file, share) => {
  const verdicts = await verdictsOn(file)
  const answerable = verdicts.filter(({ right }) => right !== 'no')
  const answered = answerable.filter(({ verdict }) => verdict === 'right')
  expect(verdicts.filter(({ verdict }) => verdict !== 'right' && verdict !== 'declined')).toEqual([])
  expect(answered.length / answerable.length).toBeGreaterThan(share)
})
