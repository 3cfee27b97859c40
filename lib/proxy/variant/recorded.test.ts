import { expect, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../../e2e/clients/sdk-agent'
import { script } from '../../../e2e/support/mock-provider'
import { textOf } from '../../base/content'
import { applyVariant } from '../../variants/apply-variant'
import { recordingProxy, totalsOf } from '../recording/recording.test-support'
import { openVariantLayer } from './variant-layer'
import { fetchOf, longResult, OWN } from './variant.test-support'

const WEATHER = longResult()

test.each(SDK_AGENTS)('a run of the %s SDK bills its fetches, and holds both result and observation', async (agent) => {
  const variant = { policy: ['window:200'] }
  const { text: page, withheld } = applyVariant(variant, []).observe('get_weather', WEATHER)
  const fetch = fetchOf({ result: withheld.handle })
  const replies = script(
    { calls: [OWN] },
    { text: 'More.', calls: [fetch] },
    { calls: [fetch, OWN] },
    { text: 'Windy.' },
  )
  const { mock, env, runs, problems } = await recordingProxy(replies, { layers: [openVariantLayer(variant).layer] })
  await runSdkAgent(agent, { ...env, WEATHER }, true)

  const all = await runs()
  expect([all.length, problems, totalsOf(all)]).toEqual([1, [], { ...mock.totals(), modelCalls: 4 }])
  const calls = [...all[0].run.calls.values()]
  expect(calls.map(({ request }) => request.name)).toEqual(['get_weather', 'read_result', 'read_result', 'get_weather'])
  for (const { attempts, observed } of [calls[0], calls[3]]) {
    expect(textOf(attempts[0].ended.result)).toBe(agent === 'gemini' ? JSON.stringify({ output: WEATHER }) : WEATHER)
    expect(textOf(observed.content)).toBe(agent === 'gemini' ? JSON.stringify({ output: page }) : page)
  }
})

test('a masked result is stored once, and then edited', async () => {
  const replies = script({ calls: [OWN] }, { calls: [OWN] }, { calls: [OWN] }, { text: 'Windy.' })
  const { env, runs } = await recordingProxy(replies, { layers: [openVariantLayer({ policy: ['mask:1'] }).layer] })
  await runSdkAgent('anthropic', { ...env, WEATHER })
  const [{ run }, ...others] = await runs()
  expect([others, run.calls.size]).toEqual([[], 3])
  expect(run.events.filter(({ type }) => type === 'context-edited')).toHaveLength(2)
})
