import { expect, test } from 'vitest'
import { contextOf } from '../../../trace/context'
import { ANSWER, chat, QUESTION, RESULT, time } from '../../samples.test-support'
import { jsonLines, read } from '../../traces.test-support'

const message = (kind, kwargs) => ({ lc: 1, type: 'constructor', id: ['langchain', `${kind}Message`], kwargs })
const usage_metadata = { input_tokens: 100, output_tokens: 10, input_token_details: { cache_read: 60 } }
const messages = [
  message('Human', { content: QUESTION }),
  message('AI', { content: '', tool_calls: [{ id: 'c1', name: 'weather', args: { city: 'Oslo' } }], usage_metadata }),
  message('Tool', { content: RESULT, tool_call_id: 'c1' }),
  message('AI', { content: ANSWER, usage_metadata }),
]
const runOf = (id, run_type, second, more) => ({
  id,
  run_type,
  name: id,
  trace_id: 'root',
  parent_run_id: id === 'root' ? null : 'root',
  start_time: time(second).replace('Z', ''),
  end_time: time(second + 1),
  ...more,
})
const extra = {
  metadata: { ls_model_name: 'house-model' },
  invocation_params: { tools: [{ type: 'function', function: { name: 'weather' } }] },
}
const llm = (n) =>
  runOf(`llm${n}`, 'llm', n * 2, {
    extra,
    total_cost: '0.25',
    inputs: { messages: [messages.slice(0, n)] },
    outputs: { generations: [[{ message: messages[n] }]] },
  })
const root = runOf('root', 'chain', 0, {
  end_time: time(9),
  prompt_tokens: 200,
  completion_tokens: 20,
  total_cost: 0.5,
})
const tool = runOf('weather', 'tool', 4, { inputs: { input: "{'city': 'Oslo'}" }, outputs: { output: messages[2] } })
const children = [llm(1), tool, llm(3)]
const runs = [root, ...children]

const wrapped = (n) => ({
  ...llm(n),
  inputs: { messages: chat.slice(0, n + 1) },
  outputs: { choices: [{ message: chat[n + 1] }] },
  token_usage: { prompt_tokens: 100, completion_tokens: 10 },
})

test.each([
  ['a run a line', jsonLines(runs.toReversed())],
  ['a page of the API', { runs, cursors: {} }],
  [
    'a tree',
    { ...root, child_runs: children.map((run) => ({ ...run, trace_id: undefined, parent_run_id: undefined })) },
  ],
  [
    'values written as text',
    runs.map((run) => ({
      ...run,
      inputs: JSON.stringify(run.inputs),
      outputs: JSON.stringify(run.outputs),
      extra: JSON.stringify(run.extra),
    })),
  ],
  [
    'starts and ends, as the SDK sends them',
    {
      post: runs.map((run) => ({ ...run, outputs: null, end_time: null })),
      patch: runs.map(({ id, outputs, end_time }) => ({ id, outputs, end_time, dotted_order: id })),
    },
  ],
  ['a wrapped client’s bodies', [root, wrapped(1), { ...tool, outputs: { output: RESULT } }, wrapped(3)]],
])('%s gives the trace, with the root’s totals', async (_, file) => {
  const { format, summary, run, runs: all } = await read(file)
  expect([format, all.length, contextOf(run.decisions[0]).tools.length]).toEqual(['langsmith', 1, 1])
  expect(summary).toMatchObject({
    answer: ANSWER,
    modelCalls: 2,
    costUsd: 0.5,
    usage: { inputTokens: 200, outputTokens: 20 },
    toolCalls: [{ name: 'weather', requestedArgs: { city: 'Oslo' }, outcome: 'ok', observation: RESULT }],
  })
})

test('cache reads, a failed tool and a failed call are kept', async () => {
  const failed = [
    { ...tool, outputs: null, error: 'Timeout' },
    { ...llm(3), outputs: null, error: 'Overloaded' },
  ]
  const { summary } = await read([root, llm(1), ...failed])
  expect(summary).toMatchObject({
    stopReason: 'model-error',
    usage: { cacheReadTokens: 60 },
    toolCalls: [{ outcome: 'error' }],
  })
})

test('an export of root runs alone is refused, and one that lacks some calls says so', async () => {
  await expect(read([root])).rejects.toThrow(/1 trace.*220 tokens.*child runs/)
  expect((await read([root, llm(1), tool])).notes).toEqual([expect.stringMatching(/110 tokens.*child runs/)])
})

test('a time that cannot be read is named', () =>
  expect(read([root, { ...llm(1), start_time: '01/06/2026' }])).rejects.toThrow(/start_time is “01\/06\/2026”/))
