import { onTestFinished } from 'vitest'
import { type Respond, script, startMockProvider } from '../../../e2e/support/mock-provider'
import { redactorOf } from '../../redaction/secrets'
import { startProxy } from '../start-proxy'
import { upstreamsOf, variablesOf } from '../vendors'
import { startCapture } from './capture'
import { readRecording } from './recording-file'
import { startReplayer } from './replayer'
import { writeRecording } from './write-recording'

const FOLDERS = { working: '/home/ada/project', home: '/home/ada' }

export const weather = (...cities: string[]) =>
  script(
    { reasoning: 'Look it up.', calls: cities.map((city) => ({ name: 'get_weather', args: { city } })), gzip: true },
    { text: 'It snows.' },
  )

/** Runs `agent` with the variables that lead to a recording proxy, and gives the file's text. */
export async function recorded(agent, respond: Respond = weather('Oslo'), { varies = [], layers = [] } = {}) {
  const mock = await startMockProvider(respond)
  onTestFinished(mock.close)
  const { layer, sendOther, taken, keys } = startCapture()
  const proxy = await startProxy({ upstreams: upstreamsOf(mock.env), layers: [layer, ...layers], sendOther })
  const answer = await agent({ ...mock.env, ...variablesOf(proxy.urls) }).finally(proxy.close)
  return { text: writeRecording({ varies, folders: FOLDERS, ...taken() }, redactorOf(keys)), answer, mock }
}

/** Runs `agent` against a file's text. What it throws is its answer. */
export async function replayed(text: string, agent, folders = FOLDERS) {
  const replayer = startReplayer(readRecording(text, 'file'), { folders, redactor: redactorOf(() => []) })
  const proxy = await startProxy({ upstreams: upstreamsOf({}), send: replayer.send, sendOther: replayer.sendOther })
  const keys = { OPENAI_API_KEY: 'none', ANTHROPIC_API_KEY: 'none', GEMINI_API_KEY: 'none' }
  const answer = await agent({ ...keys, ...variablesOf(proxy.urls) }).catch((error) => error)
  await proxy.close()
  return { ...replayer.outcome(), answer }
}

export const post = (url: string, body: unknown, init = {}) =>
  fetch(url, { method: 'POST', body: JSON.stringify(body), ...init })

/** An agent that makes one Chat Completions call for each prompt, and gives the answers. */
export const asking =
  (...prompts: string[]) =>
  async (env) => {
    const answers = []
    for (const content of prompts) {
      const reply = await post(`${env.OPENAI_BASE_URL}/chat/completions`, {
        model: 'm',
        messages: [{ role: 'user', content }],
      })
      answers.push((await reply.json()).choices?.[0].message.content)
    }
    return answers
  }
