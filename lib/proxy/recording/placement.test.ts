import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { runSdkAgent, SDK_AGENTS } from '../../../e2e/clients/sdk-agent'
import { script } from '../../../e2e/support/mock-provider'
import { requestAt } from '../../engine/runs/inspect-run'
import { deleteRun } from '../../engine/runs/runs'
import { recordingProxy, system, TOOLS, totalsOf, user } from './recording.test-support'

const QUESTION = 'Where is the order of Ada Lovelace?'
const TASK = 'Search every warehouse for parcel 1815 and report back.'
const look = { calls: [{ name: 'look', args: { task: TASK } }] }
const OTHER_TOOLS = [{ type: 'function', function: { name: 'scan', parameters: { type: 'object' } } }]

/** A request with `look` calls it once. Any other is answered. */
const respond = (request, index) =>
  (request.tools.includes('look') ? script(look, { text: 'In Oslo.' }) : script({ text: 'Short.' }))(request, index)

const shapeOf = ({ run }) => ({
  main: run.decisions.filter(({ started }) => !started.thread).length,
  sides: run.detached.size,
  agents: [...run.calls.values()].filter(({ thread }) => thread).length,
})
const opening = [system('You find orders.'), user(QUESTION)]
const title = [system('Write a title.'), user(`For this: ${QUESTION}`)]
const inSession = (more = {}) => ({ headers: { 'x-claude-code-session-id': 'one', ...more } })

test('conversations that open alike stay apart, however their calls are interleaved', async () => {
  const { chat, runs, mock } = await recordingProxy(respond)
  let count = 0
  const order = fc.shuffledSubarray([0, 0, 0, 1, 1, 1, 2, 2, 2], { minLength: 9 })
  const property = fc.asyncProperty(order, async (turns) => {
    const contexts = [opening, opening, opening]
    for (const who of turns) {
      const more = contexts[who].at(-1).role === 'assistant' ? [user(`Thanks from ${who}.`)] : []
      contexts[who] = await chat([...contexts[who], ...more], { result: `Parcel ${who}` })
    }
    const all = await runs()
    expect(all).toHaveLength((count += 3))
    for (const each of all.slice(-3)) {
      expect(shapeOf(each)).toEqual({ main: 3, sides: 0, agents: 0 })
      expect(each.run.main.turns[1].started.content[0].text).toBe(
        `Thanks from ${each.toolCalls[0].observation.at(-1)}.`,
      )
    }
    expect(totalsOf(all)).toEqual(mock.totals())
  })
  await fc.assert(property, { seed: 1, numRuns: 6 })
})

test('two launches with one prompt and one reply id are two runs, and both are billed', async () => {
  const body = {
    id: 'chatcmpl-9aB3cD4eF5gH6iJ7kL8m',
    choices: [{ message: { role: 'assistant', content: 'Hello.' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 100, completion_tokens: 5 },
  }
  const first = await recordingProxy(() => ({ body }))
  const second = await recordingProxy(undefined, first)
  const said = await first.chat(opening)
  await first.close()
  await second.chat(opening)
  await second.chat([...said, user('More?')])
  expect((await second.runs()).map(({ modelCalls }) => modelCalls)).toEqual([1, 2])
})

describe.each([
  ['with no session', {}],
  ['in a session', inSession()],
])('%s', (_, session) => {
  test.each(['before', 'during', 'after'])(
    'a title request %s the conversation is a side thread of it',
    async (when) => {
      const { chat, runs, mock, recorder, engine } = await recordingProxy(respond)
      const titleIf = async (now) => when === now && chat(title, { tools: undefined, ...session }).then(recorder.flush)
      await titleIf('before')
      const asked = await chat(opening, session)
      await titleIf('during')
      await chat(asked, session)
      await titleIf('after')
      const all = await runs()
      expect(all.map(shapeOf)).toEqual([{ main: 2, sides: 1, agents: 0 }])
      expect(all[0]).toMatchObject({ answer: 'In Oslo.', listing: { title: QUESTION } })
      expect(totalsOf(all)).toEqual(mock.totals())
      expect(await recorder.flush()).toEqual([all[0].id])
      const side = all[0].run.decisions.find(({ started }) => started.thread)
      expect((await requestAt(engine, all[0].id, side.started.seq)).body.messages).toEqual(title)
    },
  )

  test('a conversation that a tool call starts is that call’s sub-agent', async () => {
    const { chat, runs } = await recordingProxy(respond)
    const asked = await chat(opening, session)
    await chat([system('You search.'), user(TASK)], { tools: OTHER_TOOLS, ...session })
    await chat(asked, session)
    const all = await runs()
    expect(all.map(shapeOf)).toEqual([{ main: 2, sides: 0, agents: 1 }])
    expect(all[0].toolCalls[0].agentCostUsd).toBeGreaterThan(0)
  })
})

test('a title that is still under way when its conversation begins moves into it', async () => {
  let release
  const hold = new Promise((resolve) => (release = resolve))
  const { chat, runs, mock, recorder } = await recordingProxy(async (request, index) => ({
    ...(await respond(request, index)),
    hold: index ? undefined : hold,
  }))
  const titled = chat(title, { tools: undefined, ...inSession() })
  await expect.poll(recorder.flush).toHaveLength(1)
  await chat(await chat(opening, inSession()), inSession())
  expect((await runs())[0].listing.status).toBe('running')
  release()
  await titled
  const all = await runs()
  expect(all.map(shapeOf)).toEqual([{ main: 2, sides: 1, agents: 0 }])
  expect(totalsOf(all)).toEqual(mock.totals())
})

test('headers place parallel sub-agents, a compaction and what follows it', async () => {
  const two = { calls: ['north', 'south'].map((way) => ({ name: 'look', args: { task: `${TASK} Go ${way}.` } })) }
  const { chat, runs, mock } = await recordingProxy((request, index) =>
    index === 0 ? two : script({ text: `Reply ${index}.` })(request, index),
  )
  const asked = await chat(opening, inSession())
  for (const way of ['south', 'north'])
    await chat([opening[0], user(`${TASK} Go ${way}.`)], inSession({ 'x-claude-code-agent-id': way }))
  const answered = await chat(asked, inSession())
  await chat([...answered, user('Summarise.')], inSession({ 'x-claude-code-request-class': 'compaction' }))
  await chat([opening[0], user('A summary.'), user('Go on.')], inSession())
  const all = await runs()
  expect(all.map(shapeOf)).toEqual([{ main: 3, sides: 1, agents: 2 }])
  expect(totalsOf(all)).toEqual(mock.totals())
  const { calls, detached, events, main } = all[0].run
  expect([...calls.values()].map(({ thread }) => thread.turns[0].started.content[0].text.slice(-6))).toEqual([
    'north.',
    'south.',
  ])
  expect([...detached.values()][0].items).toHaveLength(7)
  expect(events.filter(({ type }) => type === 'context-added')).toHaveLength(1)
  expect(main.items).toHaveLength(3)
})

test('sessions keep equal conversations apart, and the label and session headers go no further', async () => {
  const { chat, runs, mock } = await recordingProxy(respond, { options: { labels: { version: '1', user: 'nobody' } } })
  const as = (name) => ({ headers: { 'x-turnscope-session': name, 'x-turnscope-label': `user=${name}, plan = pro` } })
  const [ada] = [await chat(opening, as('ada')), await chat(opening, as('bob'))]
  await chat(ada, as('ada'))
  expect((await runs()).map(({ labels, modelCalls }) => [labels, modelCalls])).toEqual([
    [{ user: 'ada', plan: 'pro', version: '1' }, 2],
    [{ user: 'bob', plan: 'pro', version: '1' }, 1],
  ])
  expect(JSON.stringify(mock.requests.map(({ headers }) => headers))).not.toContain('turnscope')
})

test.each(SDK_AGENTS.filter((name) => name !== 'gemini'))(
  'retries of the %s SDK stay in their iteration',
  async (name) => {
    const replies = script({ calls: [{ name: 'get_weather', args: { city: 'Oslo' } }] }, { text: 'Snow.' })
    const limited = { status: 429, headers: { 'retry-after-ms': '1' } }
    const { env, runs } = await recordingProxy((request, index) => (index % 2 ? replies(request, index) : limited))
    await runSdkAgent(name, env)
    const all = await runs()
    expect(all).toMatchObject([
      { modelCalls: 4, modelRetries: 2, stopReason: 'answered', toolCalls: [{ outcome: 'ok' }] },
    ])
    expect(all[0].run.main.items.map(({ kind }) => kind)).toEqual(['user', 'model', 'observation', 'model'])
    expect(all[0].run.decisions[0].ended.error).toMatchObject({
      kind: 'rate-limit',
      message: '429 Synthetic error 429.',
    })
  },
)

test('a client that goes on from part of a failed reply stays in its run', async () => {
  const { chat, runs } = await recordingProxy((_, index) => (index ? { text: 'Done.' } : { status: 400 }))
  await chat([...(await chat(opening)), { role: 'assistant', content: 'Half' }, user('Try again.')])
  expect(await runs()).toMatchObject([{ modelCalls: 2, answer: 'Done.' }])
})

test('a reply that is named by its id, and tools that are declared in an item, are read', async () => {
  const { post, runs } = await recordingProxy(script({ text: 'Looking.', ...look }, { text: 'In Oslo.' }))
  const tools = [{ type: 'namespace', name: 'own', tools: [{ type: 'custom', name: 'look', description: 'Looks.' }] }]
  const input = [
    { type: 'additional_tools', role: 'developer', tools },
    user('<environment_context>/tmp</environment_context>'),
    user(QUESTION),
  ]
  const { output } = await (await post('/responses', { model: 'gpt-5', input })).json()
  const named = output.map(({ id }) => ({ type: 'item_reference', id }))
  const result = { type: 'function_call_output', call_id: output.at(-1).call_id, output: 'Found.' }
  await (await post('/responses', { model: 'gpt-5', input: [...input, ...named, result] })).text()
  const all = await runs()
  expect(all).toMatchObject([{ modelCalls: 2, toolCalls: [{ observation: 'Found.' }], listing: { title: QUESTION } }])
  expect(all[0].run.main.setup.catalog).toMatchObject([{ name: 'look', description: 'Looks.' }])
})

describe('a standing proxy', () => {
  const options = { isStanding: true }

  test.each([{}, inSession()])('goes on with a conversation after each restart: %j', async (session) => {
    const first = await recordingProxy(respond, { options })
    let [proxy, messages] = [first, opening]
    for (const more of [[], [], [user('And now?')]]) {
      messages = await proxy.chat([...messages, ...more], session)
      await proxy.close()
      proxy = await recordingProxy(undefined, { ...first, options })
    }
    const all = await proxy.runs()
    expect(all).toMatchObject([{ toolCalls: [{ observation: 'Found.' }], listing: { turns: 2, status: 'stopped' } }])
    expect(totalsOf(all)).toEqual(first.mock.totals())
    expect(all[0].run.events.filter(({ type }) => type.startsWith('context-') && type !== 'context-packed')).toEqual([])
    for (const [index, { started }] of all[0].run.decisions.entries())
      expect((await requestAt(first.engine, all[0].id, started.seq)).body).toEqual(first.mock.requests[index].body)
  })

  test('follows previous_response_id across a restart', async () => {
    const first = await recordingProxy(script({ text: 'Hello.' }), { options })
    const { id } = await (await first.post('/responses', { model: 'gpt-5', input: 'Hi', tools: TOOLS })).json()
    await first.close()
    const second = await recordingProxy(undefined, { ...first, options })
    await (await second.post('/responses', { model: 'gpt-5', input: 'More', previous_response_id: id })).text()
    expect((await second.runs()).map(({ run }) => run.main.items.length)).toEqual([4])
  })

  test('begins a new run, with nothing billed twice, where the old one was deleted', async () => {
    const { chat, runs, engine } = await recordingProxy(respond, { options })
    const answered = await chat(await chat(opening))
    await deleteRun(engine, (await runs())[0].id)
    await chat([...answered, user('And now?')])
    expect(await runs()).toMatchObject([{ modelCalls: 1, listing: { title: 'And now?' } }])
  })
})

const CONTEXT = '<session_context>\nThis is the Gemini CLI.\n</session_context>'

test.for(['What is the weather in Oslo?', 'hi'])(
  'the request that picks a model for %j is part of its run',
  async (question) => {
    const { chat, runs } = await recordingProxy((_, index) => ({ text: index === 0 ? 'flash' : 'Snow.' }))
    await chat([system('Pick a model.'), user(CONTEXT), user(question)], { tools: undefined })
    await chat([system('Help.'), user([CONTEXT, question].map((text) => ({ type: 'text', text })))])
    expect(await runs()).toMatchObject([{ answer: 'Snow.', modelCalls: 2, listing: { title: question } }])
  },
)
