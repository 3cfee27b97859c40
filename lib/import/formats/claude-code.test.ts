import { describe, expect, test } from 'vitest'
import { billOf } from '../../cost/bill'
import {
  answers,
  at,
  CLAUDE_FILES,
  CLAUDE_TREE,
  costState,
  fixture,
  MAIN,
  result,
  rows,
  says,
  sentTo,
  treeOf,
  use,
} from '../sessions/sessions.test-support'
import { jsonLines, read } from '../traces.test-support'

const whole = Object.values(CLAUDE_FILES).join('\n')
const attached = (attachment, more = {}) => ({ type: 'attachment', attachment, ...more })

test.each([
  ['claude-advisor', { modelCalls: 2, costUsd: 0.1675 }],
  ['claude-fast-mode', { costUsd: 0.15 }],
  ['claude-progress-subagent', { modelCalls: 3, toolCalls: [{}, {}], estimatedUsage: { inputTokens: 27_000 } }],
  ['claude-stream-totals', { estimatedUsage: { inputTokens: 42_000, outputTokens: 90, cacheReadTokens: 20_000 } }],
])('%s adds up', async (name, wanted) => {
  expect((await read(fixture(name))).summary).toMatchObject(wanted)
})

test('a first output count gives way to an estimate', async () => {
  const { summary } = await read(fixture('claude-placeholder-output'))
  expect(summary.estimatedUsage.outputTokens).toBeGreaterThan(900)
})

describe('side files', () => {
  test('each sub-agent stands under its call, and the bill equals the closing total', async () => {
    const { runs, run, summary } = await read(whole)
    expect([runs.length, treeOf(run), run.imported.notes]).toEqual([1, CLAUDE_TREE, []])
    expect(summary).toMatchObject({ costUsd: 0.03285, answer: 'Done.' })
  })

  test('compaction’s call is sent the context that it sums up, and its observations pay for that', async () => {
    const { run } = await read(whole)
    expect(sentTo(run.decisions[6])).toEqual(['Tidy the shop.', '', 'Shelves.', 'Crates.', 'Tidied.', 'Sum it up.'])
    expect(billOf(run).observations.find(({ call }) => call.request.id === 'toolu_a').sends).toBe(2)
  })

  test('without them, the run says what its bill lacks', async () => {
    const { run } = await read(CLAUDE_FILES['one.jsonl'])
    expect(run.imported.notes).toEqual([
      expect.stringContaining('2 sub-agents and 1 compaction'),
      expect.stringMatching(/total of 10,150 input .* here have 7,000 input .* files do not hold/),
    ])
  })

  test('a sub-agent’s own file takes the place of its progress rows', async () => {
    const progress = fixture('claude-progress-subagent').toString()
    const lines = progress
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    const copied = lines.flatMap(({ data }) => data?.message ?? [])
    const own = rows([...copied, answers('last', 'In notes.txt.', 7000)], {
      agentId: 'a1b2c3d',
      sessionId: lines[0].sessionId,
    })
    for (const files of [
      [progress, jsonLines(own)],
      [jsonLines(own), progress],
    ])
      expect(treeOf((await read(files.join(''))).run)).toEqual([
        '10000',
        '/toolu_task 6000',
        '/toolu_task 7000',
        '11000',
      ])
  })

  test('a side question’s copy of the session is neither billed nor kept again', async () => {
    const history = MAIN.slice(0, 5)
    const asked = [...history, says('By the way?'), answers('aside', 'Yes.', 2500, { timestamp: at(25) })]
    const aside = rows(asked, { agentId: 'aside_question-1' })
    const { run } = await read(jsonLines([...MAIN, ...aside]))
    expect(treeOf(run)).toEqual(['1000', '2000', 'side 2500', '4000'])
    expect(sentTo(run.decisions[2]).slice(-2)).toEqual(['Tidied.', 'By the way?'])
  })

  test('a sub-agent that is a fork is sent its parent’s context, and not billed for the reply that started it', async () => {
    const [asked, spawning] = rows([says('Go'), answers('m', [use('toolu_f', 'Agent', { prompt: 'Look' })], 1000)])
    const own = rows(
      [
        answers('m', spawning.message.content, 1000),
        result('toolu_f', 'Forked.'),
        says('Look'),
        answers('f', 'Seen.', 1100),
      ],
      { agentId: 'f', start: 2 },
    )
    const fork = jsonLines([{ type: 'fork-context-ref', agentId: 'f' }, ...own])
    const { run } = await read(jsonLines([asked, spawning]) + fork)
    expect([treeOf(run), sentTo(run.decisions[1])[0]]).toEqual([['1000', '/toolu_f 1100'], 'Go'])
    expect(treeOf((await read(fork)).run)).toEqual(['1100'])
  })

  test.each([
    ['its description', { agentType: 'Explore', toolUseId: 'toolu_b' }, '/toolu_b 10'],
    ['its prompt', {}, '/toolu_a 10'],
  ])('a sub-agent that is still running is placed by %s', async (_, meta, wanted) => {
    const files = [jsonLines(MAIN.slice(0, 2)), CLAUDE_FILES['one/subagents/agent-a1.jsonl'], jsonLines([meta])]
    expect(treeOf((await read(files.join(''))).run)).toEqual(['1000', wanted])
  })
})

describe('context', () => {
  const tool = (name, more = {}) => ({ name, description: 'Does it.', input_schema: { type: 'object' }, ...more })

  test('a request’s shape gives the system prompt and catalog, and attachments are context', async () => {
    const shape = (shapeHash, text) => ({
      type: 'api-request-shape',
      sessionId: 'one',
      shapeHash,
      shape: { system: [{ type: 'text', text }], tools: [tool('Read'), tool('Later', { defer_loading: true })] },
    })
    const [first, ...rest] = rows([
      says('See @notes'),
      attached({ type: 'file' }, { rendered: [{ content: 'Flour.' }], renderedRole: 'user' }),
      attached({ type: 'skill_listing', content: '- bake' }),
      attached({ type: 'hook_success', content: 'Not sent.' }),
      answers('a', 'Seen.', 100, { requestRef: 'r1' }),
    ])
    const request = { type: 'api-request', sessionId: 'one', id: 'r1', shapeHash: 'main' }
    const { run } = await read(
      jsonLines([first, shape('main', 'Be brief.'), request, shape('title', 'Name it.'), ...rest]),
    )
    const [decision] = run.decisions
    expect([decision.system.text, decision.tools.map(({ name }) => name)]).toEqual(['Be brief.', ['Read']])
    expect([sentTo(decision), run.imported.unrecorded]).toEqual([['See @notes', 'Flour.', '- bake'], []])
  })

  test('a command that the program answers starts no turn', async () => {
    const command = [
      says('<command-name>/compact</command-name>'),
      says('<local-command-stdout></local-command-stdout>'),
    ]
    const lines = rows([says('Go'), answers('a', 'Gone.'), ...command, says('On'), answers('b', 'Done.')])
    const { run } = await read(jsonLines(lines))
    expect(run.main.turns.map(({ started }) => started.content)).toMatchObject([[{ text: 'Go' }], [{ text: 'On' }]])
  })

  test('a snapshot’s tools, which are written after the first call, were sent with it', async () => {
    const snapshot = (more = {}) => attached({ type: 'prompt_snapshot', systemPrompt: ['Be', 'brief.'], ...more })
    const tools = [{ name: 'Read', schema: tool('Read') }]
    const { run } = await read(jsonLines(rows([says('Go'), snapshot(), answers('a', 'Gone.'), snapshot({ tools })])))
    expect(run.decisions[0]).toMatchObject({ system: { text: 'Be\n\nbrief.' }, tools: [{ name: 'Read' }] })
  })

  test.each([
    { preservedMessages: { uuids: ['row1', 'row2'] } },
    { preservedSegment: { headUuid: 'row1', tailUuid: 'row2' } },
  ])('compaction keeps %j', async (compactMetadata) => {
    const { run } = await read(
      jsonLines(
        rows([
          says('Go'),
          answers('a', [use('t', 'Read')]),
          result('t', 'Flour.'),
          { type: 'system', subtype: 'compact_boundary', compactMetadata },
          says('Summary', { isCompactSummary: true }),
          answers('b', 'Done.'),
        ]),
      ),
    )
    expect(sentTo(run.decisions[1])).toEqual(['', 'Flour.', 'Summary'])
  })
})

describe('totals and origins', () => {
  const short = (more = {}) => rows([says('Go'), answers('a', 'Gone.', 100, more)])

  test.each([
    [short(), costState(100, 20, 0.5), /cost at \$0.50?\. That is by the agent’s own prices/],
    [short(), costState(60, 5, 0), /leaves some of them out/],
    [short({ requestSessionId: 'older' }), costState(900, 90, 0), /session that this one continues/],
  ])('a total that differs is explained', async (lines, total, why) => {
    expect((await read(jsonLines([...lines, total]))).run.imported.notes).toEqual([expect.stringMatching(why)])
  })

  test('a total that calls follow is not the session’s', async () => {
    const [first, reply] = short()
    expect((await read(jsonLines([first, costState(1, 1, 1), reply]))).run.imported.notes).toEqual([])
  })

  test.each([{ requestSessionId: 'older' }, { forkedFrom: { sessionId: 'older' } }, { sessionId: 'older' }])(
    'a reply with %j is inherited',
    async (mark) => {
      const lines = rows([says('Go'), answers('a', 'Gone.', 100, mark), says('On'), answers('b', 'Done.')])
      const { run } = await read(jsonLines(lines))
      expect(run.decisions.map(({ ended }) => ended.inherited)).toEqual([true, undefined])
    },
  )
})

test('replies that all have one id, as a local server’s do, are a call each', async () => {
  const local = (content, input) => {
    const { message, ...row } = answers('', content, input)
    return { ...row, message: { ...message, id: 'msg_1' } }
  }
  const session = rows([
    says('Look.'),
    local([use('a', 'Read')], 100),
    result('a', 'One.'),
    local([use('b', 'Read')], 100),
    result('b', 'Two.'),
    local('Seen.', 200),
    says('Again.'),
    local('Seen.', 200),
  ])
  expect((await read(jsonLines(session))).summary).toMatchObject({ modelCalls: 3, usage: { inputTokens: 500 } })
})
