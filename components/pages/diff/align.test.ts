import { expect, test } from 'vitest'
import { atOnce } from '@/lib/cost/steps'
import { play } from '@/lib/loop/harness.test-support'
import { BUILTIN_SCENARIOS } from '@/lib/samples/builtin-scenarios'
import { align } from './align'

const trip = BUILTIN_SCENARIOS.get('trip-cost')
const tripRun = (change = {}) => play({ scenario: { ...trip, ...change }, message: trip.samples[0] })
const drawn = (steps) =>
  atOnce(steps)
    .map(({ a, b, same }) => (same ? '=' : a && b ? '~' : a ? '<' : '>'))
    .join('')

test('equal runs have no difference, whatever their times', async () => {
  expect(drawn(align(await tripRun(), await tripRun()))).toBe('='.repeat(13))
})

test('another memory first shows at the observation', async () => {
  const other = await tripRun({ data: { memories: [{ user: 'u_1001', text: 'The cabin was 900.' }] } })
  expect(drawn(align(await tripRun(), other))).toBe('=====~~~~~~==')
})

test('steps that one run lacks stand alone, and the rest line up again', async () => {
  const [whole, without] = [await tripRun(), await tripRun({ overrides: { calculate: { enabled: false } } })]
  expect(drawn(align(whole, without))).toBe('======<<<<~==')
  expect(drawn(align(without, whole))).toBe('======>>>>~==')
})
