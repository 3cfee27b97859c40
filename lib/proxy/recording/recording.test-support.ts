import { onTestFinished } from 'vitest'
import { startMockProvider } from '../../../e2e/support/mock-provider'
import { summaryOf } from '../../cost/summary'
import { loadRun } from '../../engine/runs/runs'
import { listRuns } from '../../engine/runs/list-runs'
import { testEngine } from '../../engine/runs/runs.test-support'
import { startProxy } from '../start-proxy'
import { upstreamsOf, variablesOf } from '../vendors'
import { openRecorder } from './recorder'

export const TOOLS = [{ type: 'function', function: { name: 'look', parameters: { type: 'object' } } }]
export const user = (content) => ({ role: 'user', content })
export const system = (content) => ({ role: 'system', content })

/** A recording proxy in front of a mock. `given` may hold an engine or a mock to share with another. */
export async function recordingProxy(respond, { layers = [], meters = [], send, sendOther, ...given } = {}) {
  const mock = given.mock ?? (await startMockProvider(respond))
  const { engine, folder } = given.engine ? given : await testEngine()
  const problems = []
  const recorder = openRecorder(engine, { onProblem: (message) => problems.push(message), ...given.options })
  const proxy = await startProxy({
    upstreams: upstreamsOf(mock.env),
    send,
    sendOther,
    layers: [...layers, recorder.layer],
    meters: [...meters, recorder.meter],
  })
  let closing
  const close = () => (closing ??= proxy.close().then(recorder.close))
  onTestFinished(() => close().then(mock.close))

  const post = (path, body, init = {}) =>
    fetch(proxy.urls.openai + path, {
      method: 'POST',
      body: typeof body === 'string' ? body : JSON.stringify(body),
      ...init,
    })

  /** One unstreamed Chat Completions call. Gives the messages with the reply, and a result for each of its calls. */
  async function chat(messages, { headers, result = 'Found.', ...fields } = {}) {
    const response = await post(
      '/chat/completions',
      { model: 'gpt-4o', messages, tools: TOOLS, ...fields },
      { headers },
    )
    const message = (await response.json()).choices?.[0].message
    const results = (message?.tool_calls ?? []).map(({ id }) => ({ role: 'tool', tool_call_id: id, content: result }))
    return message ? [...messages, message, ...results] : messages
  }

  /** All stored runs, the oldest first. */
  async function runs() {
    await recorder.flush()
    const listed = (await listRuns(engine, { limit: 1000 })).runs.toReversed()
    return Promise.all(
      listed.map(async (listing) => {
        const run = await loadRun(engine, listing.id)
        return { ...summaryOf(listing.id, run), run, listing }
      }),
    )
  }

  const env = { ...mock.env, ...variablesOf(proxy.urls) }
  return { mock, engine, folder, recorder, proxy, problems, env, post, chat, runs, close }
}

export const totalsOf = (runs) => ({
  modelCalls: runs.reduce((sum, { modelCalls }) => sum + modelCalls, 0),
  ...Object.fromEntries(
    ['inputTokens', 'outputTokens', 'cacheReadTokens'].map((key) => [
      key,
      runs.reduce((sum, { usage }) => sum + (usage?.[key] ?? 0), 0),
    ]),
  ),
})
