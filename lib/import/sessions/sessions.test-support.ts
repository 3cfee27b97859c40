import { readFileSync } from 'node:fs'
import { textOf } from '../../base/content'
import { contextOf } from '../../trace/context'

/* Small sessions in the shapes that Claude Code 2.1 and Codex 0.177 write. */

export const jsonLines = (records) => `${records.map((record) => JSON.stringify(record)).join('\n')}\n`

export const fixture = (name) => readFileSync(new URL(`../formats/fixtures/${name}.jsonl`, import.meta.url))

export const at = (seconds) => new Date(Date.UTC(2026, 11, 28, 10) + seconds * 1000).toISOString()

export const sentTo = (decision) =>
  contextOf(decision).items.map((item) => textOf(item.kind === 'model' ? item.parts : item.content))

export const says = (content, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more })
export const result = (id, content, more = {}) => says([{ type: 'tool_result', tool_use_id: id, content }], more)
export const use = (id, name, input = {}) => ({ type: 'tool_use', id, name, input })
const usage = (input) => ({ input_tokens: input, cache_read_input_tokens: 0, output_tokens: 20 })
export const answers = (id, content, input = 100, more = {}) => ({
  type: 'assistant',
  message: {
    id: `msg_01AbCdEfGh234567${id}`,
    role: 'assistant',
    model: 'claude-sonnet-4-5',
    content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    stop_reason: typeof content === 'string' ? 'end_turn' : 'tool_use',
    usage: usage(input),
  },
  ...more,
})

/** Chains rows, one a second from `start`. */
export const rows = (given, { start = 0, agentId = '', sessionId = 'one' } = {}) =>
  given.map((row, index) => ({
    uuid: `${agentId || 'row'}${index}`,
    parentUuid: index ? `${agentId || 'row'}${index - 1}` : null,
    timestamp: at(start + index),
    sessionId,
    ...(agentId && { agentId, isSidechain: true }),
    ...row,
  }))

export const costState = (inputTokens, outputTokens, totalCostUSD) => ({
  type: 'cost-state',
  sessionId: 'one',
  totalCostUSD,
  modelUsage: { 'claude-sonnet-4-5': { inputTokens, outputTokens } },
})

export const MAIN = rows([
  says('Tidy the shop.'),
  answers('m1', [use('toolu_a', 'Agent', { prompt: 'Look' }), use('toolu_b', 'Agent', { prompt: 'Look' })], 1000),
  result('toolu_a', 'Shelves.', { toolUseResult: { agentId: 'a1' }, timestamp: at(20) }),
  result('toolu_b', 'Crates.', { toolUseResult: { agentId: 'b1' }, timestamp: at(21) }),
  answers('m2', 'Tidied.', 2000, { timestamp: at(22) }),
  { type: 'system', subtype: 'compact_boundary', timestamp: at(40) },
  says('Summary', { isCompactSummary: true, timestamp: at(41) }),
  says('And now?', { timestamp: at(42) }),
  answers('m3', 'Done.', 4000, { timestamp: at(43) }),
])

const modelCall = (more) => ({ type: 'attachment', attachment: { type: 'model_call', source: 'compact', ...more } })

/** A session with two sub-agents of one prompt, a nested one and a compaction: 8 calls, 7,000 + 3,150 input tokens. */
export const CLAUDE_FILES = {
  'one.jsonl': jsonLines([...MAIN, costState(10_150, 160, 0.03285)]),
  'one/subagents/agent-a1.jsonl': jsonLines(
    rows([says('Look'), answers('a', 'Shelves.', 10)], { agentId: 'a1', start: 9 }),
  ),
  'one/subagents/agent-b1.jsonl': jsonLines(
    rows(
      [
        says('Look'),
        answers('b', [use('toolu_c', 'Agent', { prompt: 'Count' })], 20),
        result('toolu_c', 'Six.\nagentId: c1 (to continue it)'),
        answers('b2', 'Crates.', 40),
      ],
      { agentId: 'b1', start: 2 },
    ),
  ),
  'one/subagents/agent-c1.jsonl': jsonLines(
    rows([says('Count them'), answers('c', 'Six.', 80)], { agentId: 'c1', start: 3 }),
  ),
  'one/subagents/agent-c1.meta.json': JSON.stringify({ agentType: 'general-purpose', toolUseId: 'toolu_c' }),
  'one/subagents/model-calls/calls.jsonl.record': jsonLines(
    rows(
      [
        modelCall({ sent: { model: 'claude-sonnet-4-5', from: { runs: [{ first: 'row0' }] } } }),
        says('Sum it up.', { isMeta: true }),
        modelCall({ came: { requestId: 'req_1', stop_reason: 'end_turn', usage: usage(3000) } }),
      ],
      { agentId: 'model-calls', start: 30 },
    ),
  ),
}

/** Numbers and times a rollout's lines, which are given as pairs of type and payload. */
export const rollout = (meta, lines, start = 0) =>
  jsonLines(
    [['session_meta', { timestamp: at(start), ...meta }], ['turn_context', { model: 'gpt-5' }], ...lines].map(
      ([type, payload], ordinal) => ({ timestamp: at(start + ordinal / 100), ordinal, type, payload }),
    ),
  )
export const item = (payload) => ['response_item', payload]
export const event = (payload) => ['event_msg', payload]
export const message = (role, text) => item({ type: 'message', role, content: [{ type: 'input_text', text }] })
export const record = (id, input) => [
  'token_usage_record',
  { response_id: id, usage: { input_tokens: input, output_tokens: 20 } },
]
export const count = (total, last) =>
  event({
    type: 'token_count',
    info: {
      total_token_usage: { input_tokens: total, output_tokens: 20 },
      last_token_usage: { input_tokens: last, output_tokens: 20 },
    },
  })

const spawn = (id, child) => [
  item({ type: 'function_call', call_id: id, name: 'spawn_agent', arguments: '{}' }),
  record(`resp_${id}`, child === 'child' ? 1000 : 10),
  event({ type: 'item_completed', item: { type: 'SubAgentActivity', kind: 'started', id, agent_thread_id: child } }),
  item({ type: 'function_call_output', call_id: id, output: '{}' }),
]
const task = (text) =>
  item({
    type: 'agent_message',
    content: [
      { type: 'input_text', text },
      { type: 'encrypted_content', encrypted_content: 'x' },
    ],
  })

/** A parent, a child that replays it, and a grandchild: 5 calls, 3,070 input tokens. */
export const CODEX_FILES = {
  'rollout-1.jsonl': rollout({ id: 'root' }, [
    message('user', 'Go'),
    ...spawn('c1', 'child'),
    message('assistant', 'Gone'),
    record('resp_2', 2000),
  ]),
  'rollout-2.jsonl': rollout(
    { id: 'child', parent_thread_id: 'root', forked_from_id: 'root', subagent_history_start_ordinal: 8 },
    [
      ['session_meta', { id: 'root', timestamp: at(0) }],
      message('user', 'Go'),
      ...spawn('c1', 'child'),
      task('Look'),
      ...spawn('c2', 'grandchild'),
      message('assistant', 'Seen'),
      record('resp_3', 20),
    ],
    1,
  ),
  'rollout-3.jsonl': rollout(
    { id: 'grandchild', parent_thread_id: 'child' },
    [task('Count'), message('assistant', 'Six'), record('resp_4', 40)],
    2,
  ),
}

/** The input of each call by the provider's ids of the calls above it, or `side` for a thread that no call started. */
export function treeOf(run) {
  const pathOf = ({ parent, depth }) =>
    parent ? `${pathOf(parent.iteration.turn.thread)}/${parent.request.id}` : depth ? 'side' : ''
  return run.decisions.map(({ iteration, ended }) =>
    `${pathOf(iteration.turn.thread)} ${ended.usage.inputTokens}`.trim(),
  )
}

export const CLAUDE_TREE = [
  '1000',
  '/toolu_a 10',
  '/toolu_b 20',
  '/toolu_b/toolu_c 80',
  '/toolu_b 40',
  '2000',
  'side 3000',
  '4000',
]
export const CODEX_TREE = ['1000', '/c1 10', '/c1/c2 40', '/c1 20', '2000']
