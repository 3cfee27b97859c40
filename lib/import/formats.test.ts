import { describe, expect, test } from 'vitest'
import { billOf } from '../cost/bill'
import { textOf } from '../base/content'
import { contextOf } from '../trace/context'
import {
  anthropicUsage,
  blocks,
  chat,
  chatUsage,
  claudeLines,
  codexCount,
  codexLine,
  geminiMessages,
  items,
  time,
} from './samples.test-support'
import { jsonLines, read } from './traces.test-support'

const user = (content) => ({ role: 'user', content })
const says = (content) => ({ role: 'assistant', content })
const asks = (id, name = 'read') => ({ role: 'assistant', tool_calls: [{ id, function: { name, arguments: '{}' } }] })
const answers = (id, content) => ({ role: 'tool', tool_call_id: id, content })
const sentTo = (decision) => contextOf(decision).items.map((item) => textOf(item.content ?? item.parts))

describe('transcripts', () => {
  test('what is not recorded is said to be so, and is not made up', async () => {
    const { run, summary } = await read(chat.slice(1, 3))
    expect(run.imported.unrecorded).toEqual(['system', 'catalog', 'usage', 'times'])
    expect(run.events.every(({ at }) => at === null)).toBe(true)
    expect(summary).toMatchObject({
      stopReason: null,
      answer: null,
      usage: null,
      costUsd: null,
      toolCalls: [{ outcome: 'unknown', args: null }],
    })
  })

  test('a reused id goes to the latest call, and a failure read from text is a guess', async () => {
    const results = ['Error: no seat', '{"error": "busy"}', '{"error": null}', 'Errors found: none']
    const { summary } = await read([
      user('Go'),
      asks('1'),
      ...results.flatMap((text) => [asks('1'), answers('1', text)]),
    ])
    expect(summary.toolCalls.map(({ outcome, errorGuessed }) => `${outcome} ${errorGuessed}`)).toEqual([
      'unknown false',
      'error true',
      'error true',
      'ok false',
      'ok false',
    ])
  })

  test('a message in mid-turn joins the context, and one after an answer starts a turn', async () => {
    const { run } = await read([
      user('Go'),
      asks('1'),
      answers('1', 'A'),
      user('Hurry'),
      { role: 'developer', content: 'Stop' },
      says('Done'),
      user('More'),
    ])
    expect(run.main.turns.map(({ stopped }) => stopped?.reason)).toEqual(['answered', undefined])
    expect(sentTo(run.decisions[1])).toEqual(['Go', '', 'A', 'Hurry', 'Stop'])
  })

  test('tools that the provider ran count as calls, and images stay images', async () => {
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }
    const search = { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'rain' } }
    const failure = {
      type: 'web_search_tool_result',
      tool_use_id: 's',
      content: { type: 'web_search_tool_result_error' },
    }
    const { summary, run } = await read([user([image]), says([search, failure, { type: 'text', text: 'Sorry.' }])])
    expect(summary).toMatchObject({
      answer: 'Sorry.',
      toolCalls: [{ name: 'web_search', args: { query: 'rain' }, outcome: 'error' }],
    })
    expect(run.main.turns[0].started.content).toEqual([{ type: 'image', mediaType: 'image/png', base64: 'AAAA' }])
  })
})

describe('request logs', () => {
  const logged = (messages, message, more = {}) => ({
    request: { model: 'gpt-4o', messages, ...more },
    response: { choices: [{ message }], usage: chatUsage },
  })

  test('interleaved conversations are told apart, and a failed call is retried within its own', async () => {
    const failed = { request: { messages: [user('A')] }, response: { error: { message: 'Rate limit reached' } } }
    const { runs } = await read(
      jsonLines([
        failed,
        logged([user('B')], says('b')),
        logged([user('A')], says('a')),
        logged([user('B'), says('b'), user('C')], says('c')),
      ]),
    )
    expect(runs.map(({ summary }) => [summary.modelCalls, summary.modelRetries, summary.answer])).toEqual([
      [2, 1, 'a'],
      [2, 0, 'c'],
    ])
  })

  test.each([
    ['bare bodies', (messages) => ({ messages }), 2],
    ['responses that are streams', (messages) => ({ request: { messages }, response: 'data: {}' }), 3],
  ])('a log of %s is one run, with the replies that later requests show', async (_, record, modelCalls) => {
    const whole = [...chat, user('Thanks')]
    const { runs, summary } = await read(jsonLines([2, 4, 6].map((count) => record(whole.slice(0, count)))))
    expect(runs.length).toBe(1)
    expect(summary).toMatchObject({ modelCalls, toolCalls: [{ name: 'weather', outcome: 'ok' }] })
  })

  test('history from before the log is context, and not calls', async () => {
    const { summary, run } = await read(
      logged([user('A'), asks('1'), answers('1', 'x'), says('a'), user('B')], says('b')),
    )
    expect(summary).toMatchObject({ modelCalls: 1, toolCalls: [] })
    expect(sentTo(run.decisions[0])).toEqual(['A', '', 'x', 'a', 'B'])
  })

  test('masking, dropping and a change of model or tools follow the requests', async () => {
    const [one, two, three] = ['1', '2', '3'].map((id) => asks(id, `tool${id}`))
    const { run } = await read(
      jsonLines([
        logged([user('Go')], one),
        logged([user('Go'), one, answers('1', 'long')], two),
        logged([user('Go'), one, answers('1', 'masked'), two, answers('2', 'y')], three, {
          model: 'gpt-4.1',
          tools: [{ name: 'tool3' }],
        }),
        logged([user('Go'), three, answers('3', 'z')], says('Done')),
      ]),
    )
    expect(run.decisions.map((decision) => sentTo(decision).join())).toEqual([
      'Go',
      'Go,,long',
      'Go,,masked,,y',
      'Go,,z',
    ])
    expect(run.decisions.map(({ model, tools }) => `${model.choice.id} ${tools.length}`)).toEqual([
      'gpt-4o 0',
      'gpt-4o 0',
      'gpt-4.1 1',
      'gpt-4o 0',
    ])
    expect(billOf(run).observations.find(({ call }) => call.request.name === 'tool2').sends).toBe(1)
  })

  test.each([
    ['gpt-4o', 0.000275],
    ['openai/gpt-4o', 0.000275],
    ['our-own-model', null],
  ])('%s costs %s', async (model, costUsd) => {
    expect((await read(logged([user('A')], says('a'), { model }))).summary.costUsd).toBe(costUsd)
  })
})

describe('Claude Code', () => {
  test('the lines of one message are one call, with the last line’s usage', async () => {
    const part = (content, output_tokens) => ({
      ...says([content]),
      id: 'same',
      usage: { ...anthropicUsage, output_tokens },
    })
    const [first, second] = ['a', 'b'].map((id) => ({ type: 'tool_use', id, name: id, input: {} }))
    const result = (id, is_error) => user([{ type: 'tool_result', tool_use_id: id, content: 'x', is_error }])
    const lines = claudeLines([user('Go'), part(first, 1), result('a', true), part(second, 50), result('b')])
    const { summary } = await read(jsonLines([...lines, ...lines]))
    expect(summary).toMatchObject({
      modelCalls: 1,
      usage: { inputTokens: 100, outputTokens: 50 },
      toolCalls: [{ outcome: 'error', errorGuessed: false }, { outcome: 'ok' }],
    })
  })

  test('a sidechain has its own context, under its call if the file holds that', async () => {
    const task = says([{ type: 'tool_use', id: 't', name: 'Task', input: { prompt: 'Look' } }])
    const side = (prompt) => claudeLines([user(prompt), says('Seen')], { isSidechain: true, agentId: prompt })
    const { run } = await read(jsonLines([...claudeLines([user('Go'), task]), ...side('Look'), ...side('Warmup')]))
    expect(run.decisions.map(sentTo)).toEqual([['Go'], ['Look'], ['Warmup']])
    expect([[...run.calls.values()][0].thread.depth, run.detached.size, run.calls.size]).toEqual([1, 1, 1])
  })

  test('compaction and going back take messages out of later contexts only', async () => {
    const lines = claudeLines([
      ...blocks,
      user('Typo'),
      says('?'),
      user('Meant'),
      says('Ah'),
      user(''),
      user('Summary'),
      says('On'),
    ])
    lines[6].parentUuid = lines[3].uuid
    lines[8] = {
      ...lines[8],
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: lines[7].uuid,
    }
    lines[9].isCompactSummary = true
    const { run } = await read(jsonLines(lines))
    expect(run.decisions.slice(2).map((decision) => sentTo(decision).slice(-2))).toEqual([
      ['Yes, it is.', 'Typo'],
      ['Yes, it is.', 'Meant'],
      ['Summary'],
    ])
  })

  test.each([
    [{ ...says('API Error: 529'), model: '<synthetic>' }, 'model-error'],
    [user('[Request interrupted by user for tool use]'), 'cancelled'],
  ])('its own notices are stops, not calls', async (notice, stopReason) => {
    const { summary } = await read(jsonLines(claudeLines([...blocks.slice(0, 3), notice], { isApiErrorMessage: true })))
    expect(summary).toMatchObject({ modelCalls: 1, stopReason })
  })
})

describe('Codex', () => {
  const item = (payload, seconds?) => codexLine('response_item', payload, seconds)

  test('usage may come before its items, and an exit code marks a failure', async () => {
    const patch = { type: 'custom_tool_call', call_id: 'p', name: 'apply_patch', input: '*** Begin' }
    const failed = {
      type: 'custom_tool_call_output',
      call_id: 'p',
      output: '{"output":"no","metadata":{"exit_code":1}}',
    }
    const { summary } = await read(
      jsonLines([
        item(items[0]),
        codexCount(1),
        item(patch),
        item(failed),
        codexCount(1),
        codexCount(2),
        item(items[3]),
      ]),
    )
    expect(summary).toMatchObject({
      modelCalls: 2,
      usage: { inputTokens: 200 },
      toolCalls: [{ args: { input: '*** Begin' }, outcome: 'error', errorGuessed: false }],
    })
  })

  test('what a fork replays is not billed again, and compaction replaces it', async () => {
    const { summary, run } = await read(
      jsonLines([
        codexLine('session_meta', { id: 'fork', forked_from_id: 'parent', timestamp: time(0) }),
        codexLine('session_meta', { id: 'parent' }),
        ...items.map((each) => item(each)),
        codexCount(2),
        item(user('And now?'), 5),
        item(says('Still.'), 6),
        codexCount(3, 6),
        codexLine('compacted', { message: '', replacement_history: [user('Summary')] }, 7),
        item(user('Later?'), 8),
        item(says('Dry.'), 9),
        codexCount(4, 9),
      ]),
    )
    expect(summary).toMatchObject({ modelCalls: 2, toolCalls: [], usage: { inputTokens: 200 } })
    expect(run.decisions.map((decision) => sentTo(decision).length)).toEqual([5, 2])
  })
})

test('a Gemini CLI rewind leaves the context, but was paid for', async () => {
  const again = [
    { id: 'c', type: 'user', content: [{ text: 'Again' }] },
    { id: 'd', type: 'gemini', content: 'Y' },
    { $patch: { id: 'd', content: 'Yes' } },
  ]
  const { summary, run } = await read(
    jsonLines([{ sessionId: 's', projectHash: 'p' }, ...geminiMessages, { $rewindTo: 'a' }, ...again]),
  )
  expect(summary).toMatchObject({ modelCalls: 3, answer: 'Yes' })
  expect(sentTo(run.decisions[2])).toEqual(['Again'])
})

test('an ATIF sub-agent runs under its call, and a copied step is no call', async () => {
  const step = (source, message, more = {}) => ({ source, message, ...more })
  const results = [
    {
      source_call_id: 'd',
      content: 'Found',
      subagent_trajectory_ref: [{ trajectory_id: 'inner' }, { trajectory_path: 'other.json' }],
    },
  ]
  const { run } = await read({
    schema_version: 'ATIF-v1.7',
    steps: [
      step('user', 'Go'),
      step('agent', 'Earlier', { is_copied_context: true }),
      step('agent', '', { tool_calls: [{ tool_call_id: 'd', function_name: 'delegate' }], observation: { results } }),
    ],
    subagent_trajectories: [{ trajectory_id: 'inner', steps: [step('user', 'Look'), step('agent', 'Found')] }],
  })
  expect(run.decisions.map(sentTo)).toEqual([['Go', 'Earlier'], ['Look']])
  expect(run.decisions[1].iteration.turn.thread.parent.request.name).toBe('delegate')
  expect(run.imported.notes).toEqual(['1 sub-agent is in other files, and not counted here.'])
})

test('SWE-agent’s text actions are calls, and its totals are shared out as estimates', async () => {
  const act = (action) => ({ ...says(`Next: ${action}`), action })
  const history = [user('Fix it'), act('open a.py'), user('1: pass'), act('submit')]
  const { summary, run } = await read({
    trajectory: [],
    history,
    info: { model_stats: { tokens_sent: 1001, tokens_received: 31, instance_cost: 0.5 } },
  })
  expect(summary.toolCalls.map(({ name, observation }) => [name, observation])).toEqual([
    ['open', '1: pass'],
    ['submit', null],
  ])
  expect(billOf(run)).toMatchObject({ tokens: 1032, costUsd: 0.5, estimated: true })
})

test('a mini-swe-agent reply runs its command only if it has exactly one', async () => {
  const block = '```bash\nls\n```\n'
  const { summary } = await read([
    user('Fix it'),
    says(block + block),
    user('One action, please.'),
    says(block),
    user('<returncode>2</returncode>'),
  ])
  expect(summary).toMatchObject({
    modelCalls: 2,
    toolCalls: [{ name: 'bash', args: { command: 'ls' }, outcome: 'error', errorGuessed: false }],
  })
})
