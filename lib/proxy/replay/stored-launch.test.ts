import { expect, onTestFinished, test, vi } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../../e2e/clients/sdk-agent.js'
import { redactorOf } from '../../redaction/secrets'
import { recordingProxy, user } from '../recording/recording.test-support'
import { asking, post, recorded, replayed, weather } from './replay.test-support'
import { storedLaunch } from './stored-launch'
import { writeRecording } from './write-recording'

const textOf = async (engine, id) =>
  writeRecording(
    await storedLaunch(engine, id),
    redactorOf(() => []),
  )

test.for(SDK_AGENTS)('either run of a launch replays all of it: %s', async (name) => {
  const both = (changes) => async (env) => [
    await runSdkAgent(name, env, true),
    await runSdkAgent(name, { ...env, PROMPT: 'And in Rome?', ...changes }),
  ]
  const { env, engine, close } = await recordingProxy(weather('Oslo', 'Bergen'))
  await both({})(env)
  const ids = await close()
  expect(ids).toHaveLength(2)
  const text = await textOf(engine, ids[1])
  expect(await replayed(text, both({}))).toMatchObject({
    answer: ['It snows.', 'It snows.'],
    calls: 4,
    difference: null,
  })
  expect((await replayed(text, both({ WEATHER: 'Rain.' }))).difference).toMatchObject({ kind: 'observation', call: 4 })
})

test.for([0, -5])('calls keep their order though the clock moves by %i ms between them', async (step) => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  let count = 0
  const { chat, recorder, engine, close } = await recordingProxy(() => ({ text: `Reply ${++count}` }))
  async function ask(messages) {
    const answered = await chat(messages)
    await recorder.flush()
    vi.setSystemTime(Date.now() + step)
    return answered
  }
  const [oslo, rome] = [await ask([user('Oslo?')]), await ask([user('Rome?')])]
  await ask([...oslo, user('Tomorrow?')])
  await ask([...rome, user('Tonight?')])

  const ids = await close()
  expect(ids).toHaveLength(2)
  for (const id of ids) {
    const { calls } = await storedLaunch(engine, id)
    const said = calls.map(({ reply }) => reply.body.choices[0].message.content)
    expect(said).toEqual(['Reply 1', 'Reply 2', 'Reply 3', 'Reply 4'])
  }
})

test("a stored call of one of Codex's tools keeps its namespace and its free text", async () => {
  const call = { name: 'run', namespace: 'shell', custom: true, args: 'ls -l' }
  const { env, engine, close } = await recordingProxy(() => ({ calls: [call] }))
  const tools = [{ type: 'namespace', name: 'shell', tools: [{ type: 'custom', name: 'run' }] }]
  const input = [
    { type: 'additional_tools', role: 'developer', tools },
    { role: 'user', content: 'List.' },
  ]
  const agent = async (given) => (await post(`${given.OPENAI_BASE_URL}/responses`, { model: 'm', input })).json()
  await agent(env)
  const { answer } = await replayed(await textOf(engine, (await close())[0]), agent)
  expect(answer.output).toMatchObject([{ type: 'custom_tool_call', name: 'run', namespace: 'shell', input: 'ls -l' }])
})

test("a stored call's error is served again", async () => {
  const { env, engine, close } = await recordingProxy(() => ({ status: 401 }))
  const agent = (given) => runSdkAgent('chat', given)
  const { message } = await agent(env).catch((error) => error)
  const { answer, difference } = await replayed(await textOf(engine, (await close())[0]), agent)
  expect([answer.message, difference]).toEqual([message, null])
})

test('a file kept with a launch is used in place of its runs, and is deleted with any of them', async () => {
  const { env, engine, recorder, close } = await recordingProxy(() => ({ text: 'Yes.' }))
  await asking('first', 'second')(env)
  const ids = await close()
  await engine.store.recordings.putReplayFile(recorder.launch, ids, (await recorded(asking('kept'))).text)
  const promptsOf = async (id) => (await storedLaunch(engine, id)).calls.map(({ sent }) => sent.messages[0].text)
  expect(await promptsOf(ids[0])).toEqual(['kept'])
  await engine.store.deleteRuns([ids[1]])
  expect(await promptsOf(ids[0])).toEqual(['first'])
})
