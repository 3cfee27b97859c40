import { expect, test } from 'vitest'
import { textOf } from '../../../base/content'
import { contextOf } from '../../../trace/context'
import { time } from '../../samples.test-support'
import { jsonLines, read } from '../../traces.test-support'

const usage = { input: 10, output: 5, cacheRead: 60, cacheWrite: 30, cost: { total: 0.25 } }
const said = (text) => ({ message: { role: 'user', content: text } })
const replied = (content, more = {}) => ({
  message: { role: 'assistant', model: 'house-model', usage, stopReason: 'stop', content: [content], ...more },
})
const answered = (text, more?) => replied({ type: 'text', text }, more)

/** Each line's id is its number, and its parent is the line before unless it names another. */
const session = (lines, header = {}) =>
  jsonLines([
    { type: 'session', version: 3, id: 's1', timestamp: time(0), ...header },
    ...lines.map((line, index) => ({
      type: 'message',
      id: `${index + 1}`,
      parentId: index ? `${index}` : null,
      timestamp: time(index + 1),
      ...line,
    })),
  ])
const lastContext = (run) =>
  contextOf(run.decisions.at(-1)).items.map((item: any) => textOf(item.parts ?? item.content))
const twoTurns = [said('A'), answered('a'), said('B'), answered('b')]

test('a session gives its prompt, tools, calls, usage and own cost', async () => {
  const { format, summary, run } = await read(
    session([
      {
        message: {
          role: 'system',
          content: '',
          sections: { one: 'Be brief.', two: 'Gone.' },
          toolsAdded: [{ name: 'read' }, { name: 'write' }],
        },
      },
      said('Read it'),
      replied({ type: 'toolCall', id: 'c1', name: 'read', arguments: { path: 'a' } }, { stopReason: 'toolUse' }),
      {
        message: {
          role: 'toolResult',
          toolCallId: 'c1',
          toolName: 'read',
          content: [{ type: 'text', text: 'No file' }],
          isError: true,
        },
      },
      { message: { role: 'system', content: '', sections: { two: null }, toolsRemoved: [{ name: 'write' }] } },
      answered('Missing'),
    ]),
  )
  expect([format, summary]).toMatchObject([
    'pi',
    {
      answer: 'Missing',
      costUsd: 0.5,
      usage: { inputTokens: 200, outputTokens: 10, cacheReadTokens: 120, cacheWriteTokens: 60 },
      toolCalls: [{ name: 'read', requestedArgs: { path: 'a' }, outcome: 'error', observation: 'No file' }],
    },
  ])
  const sent = run.decisions.map(contextOf).map(({ system, tools }) => [system.text, tools.length])
  expect(sent).toEqual([
    ['Be brief.\n\nGone.', 2],
    ['Be brief.', 1],
  ])
})

test('every branch is billed once, and each call is sent only its own path', async () => {
  const branched = [...twoTurns, { ...said('C'), parentId: '2' }, answered('c')]
  expect(lastContext((await read(session(branched))).run)).toEqual(['A', 'a', 'C'])
  const { run, summary } = await read(session([...branched, { ...said('D'), parentId: '4' }, answered('d')]))
  expect([lastContext(run), summary.modelCalls, summary.costUsd]).toEqual([['A', 'a', 'B', 'b', 'D'], 4, 1])
})

test.each([
  ['with its usage', { firstKeptEntryId: '3', usage }, 4, []],
  ['without it', { firstKeptEntryId: '3' }, 3, [expect.stringContaining('1 summary')]],
])('a compaction %s replaces the older messages', async (_, fields, calls, notes) => {
  const { run, summary, events } = await read(
    session([...twoTurns, { type: 'compaction', summary: 'S', ...fields }, said('C'), answered('c')]),
  )
  expect([lastContext(run), summary.modelCalls, events[0].imported.notes]).toEqual([['B', 'b', 'S', 'C'], calls, notes])
})

test('version 1 has no ids, and counts lines', async () => {
  const lines = [...twoTurns, { type: 'compaction', summary: 'S', firstKeptEntryIndex: 3 }, said('C'), answered('c')]
  const { run } = await read(session(lines.map((line) => ({ ...line, id: undefined, parentId: undefined }))))
  expect(lastContext(run)).toEqual(['B', 'b', 'S', 'C'])
})

test('edits drop and replace messages, and an aborted reply is paid for but not sent again', async () => {
  const edits = [
    { type: 'context_edit', targetId: '2', replacement: null },
    { type: 'context_edit', targetId: '1', replacement: { content: 'Z' } },
  ]
  const aborted = answered('b', { stopReason: 'aborted' })
  const { run, summary, events } = await read(
    session([said('A'), answered('a'), said('B'), aborted, ...edits, said('C'), answered('c')]),
  )
  expect([lastContext(run), summary.costUsd]).toEqual([['Z', 'B', 'C'], 0.75])
  expect(events.flatMap((event) => (event.type === 'turn-stopped' ? event.reason : []))).toEqual([
    'answered',
    'cancelled',
    'answered',
  ])
})

test('a fork marks the calls from before it began as its parent’s', async () => {
  const { events } = await read(session(twoTurns, { parentSession: 'first.jsonl', timestamp: time(3) }))
  expect(events.filter(({ type }) => type === 'model-replied').map((event: any) => event.inherited)).toEqual([
    true,
    undefined,
  ])
})

test('the events of JSON mode give each message once', async () => {
  const lines = twoTurns.flatMap((line) =>
    ['message_start', 'message_end', 'turn_end'].map((type) => ({ type, ...line })),
  )
  expect((await read(jsonLines(lines))).summary).toMatchObject({ modelCalls: 2, answer: 'b', costUsd: 0.5 })
})

test('JSON mode gives a compaction’s usage too', async () => {
  const lines = twoTurns.map((line) => ({ type: 'message_end', ...line }))
  const compaction = { type: 'compaction_end', result: { summary: 'S', usage } }
  expect((await read(jsonLines(lines.toSpliced(2, 0, compaction as any)))).summary.costUsd).toBe(0.75)
})

test('a cost that came from the provider wins over the price list', async () => {
  const costOf = async (totalFromProvider) => {
    const reply = answered('a', { model: 'gpt-4o', usage: { ...usage, cost: { total: 0.25, totalFromProvider } } })
    return (await read(session([said('A'), reply]))).summary.costUsd
  }
  expect(await costOf(true)).toBe(0.25)
  expect(await costOf(false)).toBeLessThan(0.001)
})
