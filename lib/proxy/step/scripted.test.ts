import { expect, onTestFinished, test } from 'vitest'
import { runSdkAgent } from '../../../e2e/clients/sdk-agent.js'
import { summaryOf } from '../../cost/summary'
import { testEngine } from '../../engine/runs/runs.test-support'
import { Script } from '../../scenario/script'
import { openRecorder } from '../recording/recorder'
import { startProxy } from '../start-proxy'
import { upstreamsOf, variablesOf } from '../vendors'
import { asScripted, scriptedSend } from './scripted'

const rules = [
  {
    when: { calls: { get_weather: 0 }, offered: { get_weather: true } },
    call: [{ tool: 'get_weather', args: { city: '{{city}}' } }],
  },
  { when: { saw: { get_weather: String.raw`(?<sky>\w+) in` } }, say: 'Expect {{sky}}.' },
]

test.each(['chat', 'responses', 'anthropic', 'gemini'])(
  'the scripted model answers the %s SDK, and is named',
  async (sdk) => {
    const recorder = openRecorder((await testEngine()).engine)
    const send = scriptedSend(Script.parse([{ message: String.raw`in (?<city>\w+)`, rules }]))
    const proxy = await startProxy({ upstreams: upstreamsOf({}), layers: [asScripted, recorder.layer], send })
    onTestFinished(() => proxy.close().then(recorder.close))
    const env = {
      ...variablesOf(proxy.urls),
      OPENAI_API_KEY: 'none',
      ANTHROPIC_API_KEY: 'none',
      GEMINI_API_KEY: 'none',
    }
    expect(await runSdkAgent(sdk, env, true)).toBe('Expect Snow.')
    const [{ id, run }] = await recorder.runs()
    expect(summaryOf(id, run)).toMatchObject({ modelCalls: 2, toolCalls: [{ outcome: 'ok' }] })
    for (const { model } of run.decisions)
      expect([model.choice.provider, model.price.source]).toEqual(['scripted', 'example'])
  },
)
