import { expect, test } from 'vitest'
import {
  CODEX_FILES,
  CODEX_TREE,
  count,
  event,
  fixture,
  item,
  message,
  record,
  rollout,
  sentTo,
  treeOf,
} from '../sessions/sessions.test-support'
import { read } from '../traces.test-support'

const session = (lines, meta = {}) => read(rollout({ id: 'one', ...meta }, [message('user', 'Go'), ...lines]))

test('cache writes are priced, and the system prompt is sent once', async () => {
  const { summary, run } = await read(fixture('codex-cache-write'))
  expect(summary).toMatchObject({ costUsd: 1.25, usage: { cacheWriteTokens: 100_000 } })
  expect(sentTo(run.decisions[0])).toEqual(['hi'])
  expect(run.decisions[0].system.text).toMatch(/^Be useful/)
})

test('children join their parent, and what one replays is its context', async () => {
  const { runs, run } = await read(Object.values(CODEX_FILES).join(''))
  expect([runs.length, treeOf(run), run.imported.notes]).toEqual([1, CODEX_TREE, []])
  expect(sentTo(run.decisions[1])).toEqual(['Go', '', '{}', 'Look'])
})

test('a replay with no line numbers goes on past the tools', async () => {
  const tools = item({ type: 'additional_tools', tools: [] })
  const own = event({ type: 'task_started', turn_id: 'ffffffff-0000-7000-8000-000000000000' })
  const lines = [
    tools,
    message('assistant', 'Old'),
    count(900, 900),
    own,
    message('assistant', 'New'),
    count(1000, 100),
  ]
  expect(treeOf((await session(lines, { forked_from_id: 'root' })).run)).toEqual(['100'])
})

test('tools come from their namespaces, and the tier from the thread’s settings', async () => {
  const tools = [
    {
      type: 'namespace',
      name: 'all',
      tools: [
        { type: 'custom', name: 'exec' },
        { type: 'function', name: 'wait' },
      ],
    },
  ]
  const { run } = await session([
    item({ type: 'additional_tools', role: 'developer', tools }),
    event({ type: 'thread_settings_applied', thread_settings: { service_tier: 'priority' } }),
    message('assistant', 'Gone'),
    record('resp_1', 100),
  ])
  expect(run.decisions[0]).toMatchObject({
    tools: [{ name: 'exec' }, { name: 'wait' }],
    ended: { tier: 'priority', raw: { id: 'resp_1' } },
  })
})

test('a call’s record and its count are one call, and compaction’s has only a record', async () => {
  const { run } = await session([
    message('assistant', 'Gone'),
    record('resp_1', 100),
    count(100, 100),
    record('resp_2', 120),
    ['compacted', { replacement_history: [message('user', 'Summary')[1]] }],
    message('user', 'On'),
    message('assistant', 'Done'),
    record('resp_3', 50),
    count(150, 50),
  ])
  expect([treeOf(run), run.imported.notes]).toEqual([['100', 'side 120', '50'], []])
  expect(run.decisions.slice(1).map(sentTo)).toEqual([
    ['Go', 'Gone', ''],
    ['Summary', 'On'],
  ])
  expect(run.main.turns.map(({ stopped }) => stopped.reason)).toEqual(['answered', 'answered'])
})

test.each([
  ['prints its status', [], ['Script completed\n', '{"chunk_id":"a","exit_code":3,"output":""}'], 'error'],
  [
    'does not print it',
    [event({ type: 'item_completed', item: { exit_code: 4 } })],
    ['Script completed\n', 'no'],
    'error',
  ],
  ['throws', [], ['Script failed\n', 'Error: bad'], 'error'],
  ['succeeds', [], ['Script completed\n', '{"exit_code":0,"output":"Error: \\"exit_code\\":1"}'], 'ok'],
])('a script that %s', async (_, events, texts, outcome) => {
  const { summary } = await session([
    item({ type: 'custom_tool_call', call_id: 'c', name: 'exec', input: 'run()' }),
    ...events,
    item({
      type: 'custom_tool_call_output',
      call_id: 'c',
      output: texts.map((text) => ({ type: 'input_text', text })),
    }),
  ])
  expect(summary.toolCalls).toMatchObject([{ outcome, errorGuessed: false }])
})

test('a fork that copies nothing has its own calls from its first line on', async () => {
  const meta = { forked_from_id: 'root', forked_from_ordinal_exclusive: 9 }
  const { run } = await session([message('assistant', 'Gone'), count(5100, 100)], meta)
  expect([treeOf(run), run.imported.notes]).toEqual([['100'], [expect.stringContaining('includes its parent’s calls')]])
})

test('a running total that no call explains is told', async () => {
  const { run } = await session([
    message('assistant', 'A'),
    count(100, 100),
    message('assistant', 'B'),
    count(700, 200),
  ])
  expect(run.imported.notes).toEqual([expect.stringContaining('400 input tokens')])
})

test('turns that were rolled back leave the context and stay billed', async () => {
  const turn = (text, n) => [message('user', text), message('assistant', 'Ok'), record(`resp_${n}`, n)]
  const back = event({ type: 'thread_rolled_back', num_turns: 1 })
  const { run } = await session([...turn('A', 1), ...turn('B', 2), back, back, ...turn('C', 3)].slice(1))
  expect([treeOf(run), sentTo(run.decisions[2])]).toEqual([['1', '2', '3'], ['C']])
})
