import { expect, test } from 'vitest'
import { textOf } from '../../../base/content'
import { contextOf } from '../../../trace/context'
import { jsonLines, read } from '../../traces.test-support'

const T0 = Date.UTC(2026, 5, 1)
const tokens = { total: 1140, input: 1000, output: 30, reasoning: 10, cache: { read: 100, write: 0 } }
const text = (words) => ({ type: 'text', text: words })
const bash = (state = {}) => ({
  type: 'tool',
  tool: 'bash',
  callID: 'c1',
  state: { status: 'completed', input: { command: 'ls' }, output: 'notes.txt', ...state },
})
const step = (part, counts: object = tokens) => [
  { type: 'step-start' },
  part,
  { type: 'step-finish', tokens: counts, cost: 0.25 },
]
const user = (part) => ({ info: { role: 'user' }, parts: [part] })
const assistant = (parts, more = {}) => ({
  info: { role: 'assistant', modelID: 'house-model', tokens, ...more },
  parts,
})
const exported = (messages, session = {}) => ({
  info: { id: 'ses_1', version: '1.17.0', ...session },
  messages: messages.map(({ info, parts }, index) => ({
    info: { id: `msg_${index}`, sessionID: 'ses_1', time: { created: T0 + index * 1000 }, ...info },
    parts,
  })),
})
const turn = [user(text('What is here?')), assistant(step(bash())), assistant(step(text('Notes')))]
const lastContext = (run) =>
  contextOf(run.decisions.at(-1)).items.map((item: any) => textOf(item.parts ?? item.content))

const events = turn.slice(1).flatMap(({ parts }, index) =>
  parts.map((part) => ({
    type: part.type,
    timestamp: T0,
    sessionID: 'ses_1',
    part: { ...part, messageID: `msg_${index}` },
  })),
)

test.each([
  ['an export', exported(turn)],
  ['an export under the command’s greeting', `Exporting session: ses_1\n${JSON.stringify(exported(turn), null, 2)}`],
  ['the server’s list of messages', exported(turn).messages],
  ['a turn kept as one message', exported([turn[0], assistant([...step(bash()), ...step(text('Notes'))])])],
  ['a run’s events', jsonLines(events)],
])('%s gives each step as a call', async (_, file) => {
  expect(await read(file)).toMatchObject({
    format: 'opencode',
    summary: {
      answer: 'Notes',
      modelCalls: 2,
      costUsd: 0.5,
      usage: { inputTokens: 2200, outputTokens: 80, cacheReadTokens: 200, reasoningTokens: 20 },
      toolCalls: [{ name: 'bash', requestedArgs: { command: 'ls' }, outcome: 'ok', observation: 'notes.txt' }],
    },
  })
})

test.each([
  ['whose total shows reasoning inside the output', '1.2.0', 'gpt-5', { total: 1130 }, [1100, 30]],
  ['with no total', '1.0.200', 'gpt-5', { total: undefined }, [1100, 30]],
  ['of Gemini with no total', '1.0.200', 'gemini-2.5-pro', { total: undefined }, [1100, 40]],
  ['from before version 1', '0.15.0', 'gpt-5', { total: undefined }, [1000, 30]],
])('counts %s hold each token once', async (_, version, modelID, change, wanted) => {
  const { summary } = await read(
    exported([turn[0], assistant(step(text('Hi'), { ...tokens, ...change }), { modelID })], { version }),
  )
  expect([summary.usage.inputTokens, summary.usage.outputTokens]).toEqual(wanted)
})

test('a tool’s error and a command’s exit status are failures', async () => {
  const states = [{ status: 'error', output: undefined, error: 'Denied' }, { metadata: { exit: 2 } }]
  const { summary } = await read(exported([turn[0], ...states.map((state) => assistant(step(bash(state))))]))
  expect(summary.toolCalls.map(({ outcome, observation }) => [outcome, observation])).toEqual([
    ['error', 'Denied'],
    ['error', 'notes.txt'],
  ])
})

test('a pruned result shrinks, and a summary replaces what came before it', async () => {
  const next = [user(text('More')), assistant(step(text('Yes')))]
  const pruned = turn.with(1, assistant(step(bash({ time: { compacted: T0 + 2500 } }))))
  expect(lastContext((await read(exported([...pruned, ...next]))).run)[2]).toBe('[Old tool result content cleared]')
  const compaction = [user({ type: 'compaction' }), assistant(step(text('Summary')), { summary: true })]
  const { run, summary } = await read(exported([...turn, ...compaction, ...next]))
  expect([lastContext(run), summary.modelCalls]).toEqual([['Summary', 'More'], 4])
})

test.each([
  [{ name: 'MessageAbortedError' }, 'cancelled'],
  [{ name: 'APIError', data: { message: 'Overloaded' } }, 'model-error'],
])('a reply that ends in %o stops the turn', async (error, reason) => {
  expect((await read(exported([turn[0], assistant([], { error, tokens: {} })]))).summary.stopReason).toBe(reason)
})

test('a total that the messages do not add up to is explained', async () => {
  const notesAt = async (input) =>
    (await read(exported(turn, { tokens: { input, output: 60, reasoning: 20, cache: { read: 200 } } }))).events[0]
      .imported.notes
  expect([await notesAt(2000), await notesAt(3000)]).toEqual([[], [expect.stringMatching(/3,200.*2,200/)]])
})

test('a fork marks the calls from before it began as its parent’s', async () => {
  const { events: all } = await read(exported(turn, { time: { created: T0 + 1500 } }))
  expect(all.filter(({ type }) => type === 'model-replied').map((event: any) => event.inherited)).toEqual([
    true,
    undefined,
  ])
})

test('a session replaces the empty run that version 0.1 made of it', async () => {
  const file = exported([user(text('Hi')), assistant([{ type: 'step-start' }, text('Hello')])])
  expect((await read(file)).formerIds).toContain('t_7dea1b812aa4a142b0ef')
})

test('a sub-agent’s session joins the call that started it, and is missed without it', async () => {
  const task = { ...bash({ metadata: { sessionId: 'ses_2' } }), tool: 'task' }
  const parent = exported(turn.with(1, assistant(step(task))))
  const child = exported([user(text('Look')), assistant(step(text('Seen')))], { id: 'ses_2', parentID: 'ses_1' })
  expect((await read(parent)).events[0].imported.notes).toEqual([expect.stringContaining('1 sub-agent')])
  const { runs, run, summary } = await read(jsonLines([child, parent]))
  expect([runs.length, run.detached.size, summary.modelCalls, summary.costUsd]).toEqual([1, 0, 3, 0.75])
})
