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

// These were written after the rules. Fit no rule to them, or the share that is answered says nothing.
test('no held-out wording gets a wrong figure or action', { timeout: 120_000 }, async () => {
  const verdicts = await verdictsOn('held-out.txt')
  expect(verdicts.filter(({ verdict }) => verdict !== 'right' && verdict !== 'declined')).toEqual([])
  const answerable = verdicts.filter(({ right }) => right !== 'no')
  const answered = answerable.filter(({ verdict }) => verdict === 'right')
  expect(answered.length / answerable.length).toBeGreaterThan(0.7)
})
