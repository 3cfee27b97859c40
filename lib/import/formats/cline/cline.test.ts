import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fileBytes } from '../../../engine/imports/files/bundles'
import { contextOf } from '../../../trace/context'
import { readTrace } from '../../read-trace'
import { checked, jsonLines, read } from '../../traces.test-support'

const T0 = Date.UTC(2026, 5, 1)
const blocks = (...texts) => texts.map((text) => (typeof text === 'string' ? { type: 'text', text } : text))
const user = (...texts) => ({
  role: 'user',
  content: blocks(...texts, '<environment_details>\n12:00\n</environment_details>'),
})
const assistant = (block, more = {}) => ({ role: 'assistant', content: blocks(block), ...more })
const row = (say, counts, more = {}) => ({ ts: T0, type: 'say', say, text: JSON.stringify(counts), ...more })
const task = user('<task>\nWhat do my notes say?\n</task>')
const HEADING = "[read_file for 'notes.txt'] Result:"
const inXml = [
  task,
  assistant('<thinking>Look.</thinking>\n<read_file>\n<path>notes.txt</path>\n</read_file>'),
  user(HEADING, 'Buy flour.'),
  assistant('<attempt_completion>\n<result>Use <list_files> less.</result>\n</attempt_completion>'),
]
const counts = { tokensIn: 100, tokensOut: 10, cacheReads: 60, cacheWrites: 30, cost: 0.25 }
const measured = (completion, cached) => ({
  modelInfo: { modelId: 'claude-sonnet-4-6', providerId: 'anthropic' },
  metrics: { tokens: { prompt: 10, completion, cached } },
})
const readCall = { type: 'tool_use', id: 't1', name: 'read_file', input: { path: 'notes.txt' } }

test.each([
  ['as text', `${HEADING}\nBuy flour.`],
  ['as a block', { type: 'tool_result', tool_use_id: 't1', content: 'Buy flour.' }],
])('a native call has its result %s, and the history its usage', async (_, result) => {
  const { format, summary } = await read([
    task,
    assistant(readCall, measured(40, 8900)),
    user(result),
    assistant('A list.', measured(20, 9100)),
  ])
  expect([format, summary.usage]).toMatchObject([
    'cline',
    { inputTokens: 18_020, outputTokens: 60, cacheReadTokens: 8900, cacheWriteTokens: 9100 },
  ])
  expect(summary.toolCalls).toMatchObject([{ outcome: 'ok', observation: expect.stringContaining('Buy flour.') }])
  expect(summary.toolCalls[0].billedTokens).toBeGreaterThan(0)
})

test('calls written as XML are calls, and completing the task ends the turn', async () => {
  const { summary, events } = await read(inXml)
  expect(summary).toMatchObject({
    stopReason: 'answered',
    toolCalls: [
      { name: 'read_file', requestedArgs: { path: 'notes.txt' }, observation: `${HEADING}\nBuy flour.` },
      { name: 'attempt_completion', requestedArgs: { result: 'Use <list_files> less.' } },
    ],
  })
  expect(events[0].imported.notes).toEqual([expect.stringContaining('ui_messages.json')])
})

test.each([
  `${HEADING}\nThe tool execution failed with the following error`,
  'Tool [read_file] was not executed because',
])('“%s” is a failure', async (text) => {
  expect((await read(inXml.with(2, user(text)))).summary.toolCalls[0].outcome).toBe('error')
})

test.each([
  [
    'their place',
    inXml,
    [-1, 1].map((conversationHistoryIndex) => row('api_req_started', counts, { conversationHistoryIndex })),
    380,
  ],
  ['their order', inXml, [row('api_req_started', counts), row('api_req_started', counts)], 380],
  [
    'their time, as Roo Code writes them',
    inXml.map((message, index) => ({ ...message, ts: T0 + index * 10 })),
    [{}, counts, counts].map((each, index) =>
      row('api_req_started', { ...each, apiProtocol: 'openai' }, { ts: T0 + [1, 2, 21][index] }),
    ),
    200,
  ],
])('requests give replies their usage by %s', async (_, history, rows, inputTokens) => {
  const { summary, id } = await read(jsonLines([history, rows]))
  expect([summary, id]).toMatchObject([
    { modelCalls: 2, costUsd: 0.5, usage: { inputTokens } },
    (await read(history)).id,
  ])
})

test('calls that the history lacks are billed, a gateway’s charge wins, and a dropped range leaves the context', async () => {
  const history = [...inXml.slice(0, 3), ...inXml.slice(1)].map((message) => ({
    ...message,
    modelInfo: { modelId: 'gpt-4o' },
  }))
  const rows = [-1, 1, 3].map((index) =>
    row('api_req_started', counts, {
      conversationHistoryIndex: index,
      modelInfo: { providerId: 'openrouter' },
      conversationHistoryDeletedRange: index === 3 ? [1, 2] : undefined,
    }),
  )
  const { summary, run } = await read(jsonLines([history, [...rows, row('subagent_usage', counts)]]))
  expect([summary.modelCalls, summary.costUsd]).toEqual([4, 1])
  expect(contextOf(run.decisions[2]).items.map(({ kind }) => kind)).toEqual(['user', 'model', 'observation', 'user'])
})

test('the history is read with the usage file beside it, which alone is refused', async () => {
  const [folder, rows] = [
    mkdtempSync(join(tmpdir(), 'cline-')),
    [row('api_req_started', counts), row('api_req_started', counts)],
  ]
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'api_conversation_history.json'), JSON.stringify(inXml))
  writeFileSync(join(folder, 'ui_messages.json'), `\uFEFF${JSON.stringify(rows, null, 2)}`)
  const { runs } = await readTrace(fileBytes(join(folder, 'api_conversation_history.json')))
  expect(checked(runs[0]).summary.costUsd).toBe(0.5)
  await expect(read(rows)).rejects.toThrow(/Import the task’s folder/)
})

test.each([
  ['each reply', { inputTokens: 100, outputTokens: 10 }, { usage: { inputTokens: 300, cacheReadTokens: 50 } }],
  ['the last reply', undefined, { estimatedUsage: { inputTokens: 200 }, costUsd: expect.closeTo(0.25) }],
])('a session of the SDK with usage on %s adds up to it', async (_, metrics, wanted) => {
  const messages = [
    { role: 'user', content: blocks('Notes?') },
    assistant(readCall, { metrics }),
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't1', content: 'Buy flour.' }] },
    assistant('A list.', { metrics: { inputTokens: 200, outputTokens: 10, cacheReadTokens: 50, cost: 0.25 } }),
  ]
  const { summary, run } = await read({
    version: 1,
    agent: 'lead',
    sessionId: 's1',
    messages,
    system_prompt: 'Be brief.',
  })
  expect([summary, contextOf(run.decisions[0]).system.text]).toMatchObject([wanted, 'Be brief.'])
})

test('a task replaces the run that version 0.1 made of it', async () => {
  expect(
    (
      await read([
        {
          role: 'user',
          content: [
            { type: 'text', text: '<task>Hi</task>' },
            { type: 'text', text: '<environment_details>' },
          ],
        },
        { role: 'assistant', content: 'Hello' },
      ])
    ).formerIds,
  ).toContain('t_76f1b54f35b513c768ee')
})
