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
