import { expect, onTestFinished, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../e2e/clients/sdk-agent.js'
import { script, startMockProvider } from '../e2e/support/mock-provider'

test.for(SDK_AGENTS.flatMap((name) => [false, true].map((stream) => ({ name, stream }))))(
  'the official SDK reads the mock: $name, streamed $stream',
  async ({ name, stream }) => {
    const calls = ['Oslo', 'Bergen'].map((city) => ({ name: 'get_weather', args: { city } }))
    const mock = await startMockProvider(script({ reasoning: 'Look it up.', calls }, { text: 'It snows.', gzip: true }))
    onTestFinished(mock.close)
    expect(await runSdkAgent(name, mock.env, stream)).toBe('It snows.')
    expect(mock.totals().modelCalls).toBe(2)
    const { system, tools, items, streamed } = mock.requests[1]
    expect([system, tools, streamed]).toEqual(['You report the weather.', ['get_weather'], stream])
    expect(items.map(({ kind }) => kind)).toEqual(['user', 'call', 'call', 'result', 'result'])
    expect(items[4].text).toContain('Snow in Bergen.')
  },
)
