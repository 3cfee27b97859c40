import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { summaryOf } from '../../cost/summary'
import { otlpOf, span } from '../../import/samples.test-support'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { storedText } from '../../store/sqlite/stored-text.test-support'
import { textOf } from '../../base/content'
import { importTrace } from './import-trace'
import { deleteRun, loadRun } from '../runs/runs'
import { listRuns } from '../runs/list-runs'
import { testEngine } from '../runs/runs.test-support'

const user = (content) => ({ role: 'user', content })
const says = (content) => ({ role: 'assistant', content })
const asks = (id) => ({ role: 'assistant', tool_calls: [{ id, function: { name: 'look', arguments: '{}' } }] })
const answers = (id, content) => ({ role: 'tool', tool_call_id: id, content })

/** The calls that made a transcript, a second apart. */
const callsOf = (name, messages, start = 0, more = {}) =>
  messages.flatMap((message, index) => {
    if (message.role !== 'assistant') return []
    const usage = { prompt_tokens: 100 * index, completion_tokens: 5 }
    const response = { id: `${name}${index}`, choices: [{ message }], usage }
    return {
      timestamp: 1.79e9 + start + index,
      request: { model: 'gpt-4o', messages: messages.slice(0, index) },
      response,
      ...more,
    }
  })

async function importer(folder?) {
  const opened = await testEngine(folder)
  const { engine } = opened
  const runs = async () => Promise.all((await listRuns(engine)).runs.map(({ id }) => loadRun(engine, id)))
  return {
    ...opened,
    runs,
    add: (records) => importTrace(engine, bytesOf(jsonLines(records))),
    /** Each run as the ids of its responses. */
    replies: async () =>
      (await runs()).map(({ decisions }) => decisions.map(({ ended }) => ended.raw.id).join()).toSorted(),
  }
}

const errand = (name) => [
  user(`I am ${name}`),
  asks('1'),
  answers('1', `${name}'s order`),
  asks('2'),
  answers('2', 'Sent'),
  says('Done.'),
  user('Thanks'),
  says('Bye.'),
]

describe('request logs', () => {
  test('give the same runs however their calls are ordered, repeated, cut into files or parted by restarts', async () => {
    const calls = ['a', 'b', 'c'].flatMap((name) => callsOf(name, errand(name)))
    const arrivals = fc.shuffledSubarray([...calls, ...calls.slice(2, 6)], { minLength: 16 })
    const property = fc.asyncProperty(arrivals, fc.integer({ min: 1, max: 6 }), async (order, size) => {
      let opened = await importer()
      for (let start = 0; start < order.length; start += size) {
        await opened.add(order.slice(start, start + size))
        if (start % 3 > 0) continue
        await opened.close()
        opened = await importer(opened.folder)
      }
      expect(await opened.replies()).toEqual(['a1,a3,a5,a7', 'b1,b3,b5,b7', 'c1,c3,c5,c7'])
      expect((await opened.runs()).flatMap(({ imported }) => imported.notes)).toEqual([])
      await opened.close()
    })
    await fc.assert(property, { seed: 7, numRuns: 25 })
  })

  test('keep apart any number of people who open alike, file by file', async () => {
    const { add, runs } = await importer()
    const people = Array.from({ length: 12 }, (_, n) =>
      callsOf(`p${n}-`, [user('hi'), says('Hello!'), user(`I am ${n}`), says('Done.'), user('ok'), says('Bye.')], n),
    )
    for (const turn of [0, 1, 2]) await add(people.map((calls) => calls[turn]))
    expect((await runs()).map(({ decisions, main }) => [decisions.length, main.epoch])).toEqual(
      people.map(() => [3, 0]),
    )
  })

  test('do not give a stranger’s greeting to a conversation whose start is missing', async () => {
    const { add, replies } = await importer()
    const [, late] = callsOf('a', [user('hi'), says('Hello!'), user('Cancel it'), says('Done.')])
    await add([late])
    await add(callsOf('b', [user('hi'), says('Hello!')], 86_400))
    expect(await replies()).toEqual(['a3', 'b1'])
  })

  test('make a second answer to one question a run of its own, and bill the shared start once', async () => {
    const { add, replies } = await importer()
    const start = errand('a').slice(0, 5)
    await add([...callsOf('a', [...start, says('One.')]), callsOf('b', [...start, says('Two.')], 9).at(-1)])
    expect(await replies()).toEqual(['a1,a3,a5', 'b5'])
  })

  test('say when a call in the middle is missing', async () => {
    const { add, runs } = await importer()
    await add(callsOf('a', errand('a')).toSpliced(1, 1))
    expect((await runs()).map(({ imported }) => imported.notes)).toEqual([
      [expect.stringContaining('Not billed: 1 reply')],
    ])
  })

  test('count two equal calls as one only if an id or a time says so', async () => {
    const { add, replies } = await importer()
    const bare = { request: { messages: [user('hi')] }, response: { choices: [{ message: says('Hello!') }] } }
    const [named] = callsOf('a', [user('Go'), says('Gone.')])
    await add([bare, bare, named, named])
    await add([named, bare, bare])
    expect(await replies()).toEqual(['', '', 'a1'])
  })

  const RANDOM = 'chatcmpl-B9MBs8CjcvOU2jLn4n570S5q'
  const changed = (calls, response, more = {}) =>
    calls.map((call) => ({ ...call, timestamp: undefined, response: { ...call.response, ...response }, ...more }))
  const greeting = (name) => callsOf(name, [user('hi'), says('Hello!'), user(`I am ${name}`), says('Done.')])
  const single = (question) => callsOf('a', [user(question), says('Yes.')])

  test.each([
    ['a constant id', changed([...greeting('a'), ...greeting('b')], { id: 'mock' }), 4],
    ['no id and one second', changed(Array(5).fill(single('Two?')[0]), { id: undefined, created: 1.79e9 }), 5],
    ['an id that only looks random', changed(['A?', 'B?', 'C?'].flatMap(single), { id: RANDOM }), 3],
    ['a session each', ['a', 'b'].flatMap((session_id) => changed(single('Hi?'), { id: '1' }, { session_id })), 2],
  ])('lose no call to its like with %s', async (_, calls, count) => {
    const { add, runs } = await importer()
    await add(calls)
    expect((await runs()).flatMap((run) => summaryOf('', run).modelCalls).reduce((a, b) => a + b)).toBe(count)
  })

  test.each([
    ['its request', (call) => [{ request: call.request }, call]],
    ['its response', (call) => [call, call.response]],
  ])('count a call once beside %s logged alone', async (_, linesOf) => {
    const { add, runs } = await importer()
    const [call] = changed(single('Hi?'), { id: RANDOM })
    await add(linesOf(call))
    expect((await runs()).map(({ decisions }) => decisions.map(({ itemCount }) => itemCount))).toEqual([[1]])
  })

  test('keep a call’s usage when a copy without it comes later', async () => {
    const { add, runs } = await importer()
    for (const usage of [{ prompt_tokens: 900 }, undefined]) await add(changed(single('Hi?'), { id: RANDOM, usage }))
    expect((await runs()).map((run) => summaryOf('', run).usage.inputTokens)).toEqual([900])
  })

  test('count a call once that a session also has as a span', async () => {
    const { add, runs, engine } = await importer()
    await add(changed(single('Hi?'), { id: RANDOM }, { session_id: 's' }))
    const attributes = {
      'gen_ai.operation.name': 'chat',
      'session.id': 's',
      'gen_ai.response.id': RANDOM,
      'gen_ai.input.messages': JSON.stringify([user('Hi?')]),
      'gen_ai.output.messages': JSON.stringify([says('Yes.')]),
    }
    await importTrace(
      engine,
      bytesOf({ resourceSpans: [{ scopeSpans: [{ spans: [span('m', '', 1, 2, attributes)] }] }] }),
    )
    expect((await runs()).map(({ decisions }) => decisions.length)).toEqual([1])
  })

  const withArgs = (name) => ({
    role: 'assistant',
    tool_calls: [{ id: '0', function: { name: 'look', arguments: `{"who": "${name}"}` } }],
  })
  test.each([
    ['a call’s arguments', (name) => [user('My balance?'), withArgs(name), answers('0', name), says('Five.')]],
    [
      'their system prompts',
      (name) => [{ role: 'system', content: name }, user('hi'), says('Hello!'), user('Balance?'), says('Five.')],
    ],
  ])('do not cross two people who differ only in %s', async (_, chatOf) => {
    const { add, runs } = await importer()
    const [a, b] = ['a', 'b'].map((name) => callsOf(name, chatOf(name)))
    await add([a[0], b[0], a[1], b[1]])
    const owners = (await runs()).map(({ decisions }) => decisions.map(({ ended }) => ended.raw.id[0]).join(''))
    expect(owners.toSorted()).toEqual(['aa', 'bb'])
  })

  test('do not take an example in a prompt for an earlier call with the same answer', async () => {
    const { add, ids } = await importer()
    const classify = (n) => callsOf(`r${n}-`, [user('awful'), says('bad'), user(`Review ${n}`), says('bad')], n).at(-1)
    await add([1, 2, 3, 4].map(classify))
    expect(await ids()).toHaveLength(4)
  })

  const [opening, next] = greeting('a')
  const hosted = (input) => ({
    request: { input, conversation: 'conv_1' },
    response: { object: 'response', output: [says('Yes.')] },
  })
  const prefilled = (messages) => callsOf('p', [...messages, says('{'), says('}')]).at(-1)
  test.each([
    ['a failure that has no time', [opening, { request: next.request, response: { error: 'Rate limit' } }, next]],
    ['a conversation that the provider keeps', ['One', 'Two'].map(hosted)],
    ['replies that the request began', [prefilled([user('A')]), prefilled([user('A'), says('{}'), user('B')])]],
  ])('stay one run with %s', async (_, calls) => {
    const { add, runs } = await importer()
    await add(calls)
    expect((await runs()).map(({ decisions }) => decisions.length)).toEqual([calls.length])
  })

  test('join a session’s calls, with one that stands aside as a sub-agent', async () => {
    const { add, runs } = await importer()
    const session = { session_id: 's' }
    await add(callsOf('a', errand('a'), 0, session))
    await add(callsOf('t', [user('Give it a title'), says('An order')], 1, session))
    const [run, ...others] = await runs()
    expect([others, run.decisions.length, run.detached.size, run.main.epoch]).toEqual([[], 5, 1, 0])
  })

  test('store a repeated context once, and leave nothing when the run is deleted', async () => {
    const { add, folder, engine } = await importer()
    const rounds = Array.from({ length: 30 }, (_, n) => [asks(`${n}`), answers(`${n}`, `Page ${n} of the hand-book.`)])
    const calls = callsOf('a', [user('Read'), ...rounds.flat(), says('Done.')])
    await add(calls.slice(0, 10))
    const [{ id }] = (await add(calls)).runs
    const copies = () => storedText(folder).split('Page 0 of the hand-book.').length - 1
    // In the run's events, and in what they are built from.
    expect(copies()).toBe(2)
    await deleteRun(engine, id)
    expect(copies()).toBe(0)
    expect((await add(calls)).runs).toEqual([{ id, outcome: 'added' }])
  })

  test('that two processes import at once end as one run', async () => {
    const one = await importer()
    const two = await importer(one.folder)
    const calls = callsOf('a', errand('a'))
    await one.add(calls.slice(0, 1))
    await Promise.all([one.add(calls.slice(1, 3)), two.add(calls.slice(2))])
    await one.add(calls)
    expect(await two.replies()).toEqual(['a1,a3,a5,a7'])
  })
})

test('the traces of one session are the turns of one run, and another session’s stay apart', async () => {
  const { engine, runs } = await importer()
  const turn = (session, n, text) => ({
    ...span('m', '', n, n + 0.5, {
      'gen_ai.operation.name': 'chat',
      'session.id': session,
      'gen_ai.input.messages': JSON.stringify([user(text)]),
      'gen_ai.output.messages': JSON.stringify([says('Yes.')]),
    }),
    traceId: `${n}`.padStart(32, 'a'),
  })
  for (const each of [turn('s', 3, 'Three'), turn('other', 2, 'Two'), turn('s', 1, 'One')])
    await importTrace(engine, bytesOf(otlpOf([each])))
  const messages = (await runs()).map(({ main }) => main.turns.map(({ started }) => textOf(started.content)))
  expect(messages).toEqual([['Two'], ['One', 'Three']])
})

describe('sessions that repeat one another', () => {
  /** A session of Claude Code in which reply `n` took `1000 n` tokens. */
  const session = (sessionId, replies) =>
    replies.flatMap((n, index) => {
      const line = (type, uuid, parentUuid, message) => {
        return { type, uuid, parentUuid, sessionId, timestamp: new Date(1.79e12 + n * 1000).toISOString(), message }
      }
      const usage = { input_tokens: 1000 * n, output_tokens: 2 }
      const reply = {
        ...says([{ type: 'text', text: `Answer ${n}` }]),
        id: `msg_${n}`,
        model: 'claude-sonnet-4-6',
        usage,
        stop_reason: 'end_turn',
      }
      return [
        line('user', `u${n}`, index ? `a${replies[index - 1]}` : null, user(`Question ${n}`)),
        line('assistant', `a${n}`, `u${n}`, reply),
      ]
    })
  const FILES = [
    ['parent', [1, 2]],
    ['fork', [1, 2, 3]],
    ['fork of fork', [1, 2, 3, 4]],
    ['side', [2, 5]],
    ['resumed', [1, 6]],
    ['resumed', [1, 7]],
  ]

  test('count each call once, in any order of import and whichever are deleted', async () => {
    const property = fc.asyncProperty(
      fc.shuffledSubarray(FILES, { minLength: 6 }),
      fc.shuffledSubarray([0, 1, 2, 3, 4, 5]),
      async (files, deleted) => {
        const { add, engine, runs, close } = await importer()
        const stored = new Map()
        async function check() {
          const calls = new Set([...stored.values()].flat())
          const tokens = [...calls].reduce((sum, n) => sum + 1000 * n + 2, 0)
          const listed = (await listRuns(engine)).runs
          expect([listed.length, listed.reduce((sum, run) => sum + run.tokens, 0)]).toEqual([stored.size, tokens])
          expect((await runs()).reduce((sum, run) => sum + summaryOf('', run).modelCalls, 0)).toBe(calls.size)
        }
        for (const [id, replies] of files) stored.set((await add(session(id, replies))).runs[0].id, replies)
        expect(stored.size).toBe(6)
        await check()
        for (const id of [...stored.keys()].filter((_, index) => deleted.includes(index))) {
          await deleteRun(engine, id)
          stored.delete(id)
          await check()
        }
        await close()
      },
    )
    await fc.assert(property, { seed: 7, numRuns: 15 })
  })

  test('leave the shared calls with the session that made them, and say so on the other', async () => {
    const { add, engine } = await importer()
    const ids = []
    for (const [id, replies] of [FILES[1], FILES[0]]) ids.push((await add(session(id, replies))).runs[0].id)
    const [fork, parent] = await Promise.all(ids.map((id) => loadRun(engine, id)))
    expect([fork, parent].map((run) => summaryOf('', run).usage.inputTokens)).toEqual([3000, 3000])
    expect([fork.imported.notes, parent.imported.notes]).toEqual([
      [expect.stringContaining('Not billed here: 2 model calls')],
      [],
    ])
  })

  test('each go on growing under the id that they were given', async () => {
    const { add } = await importer()
    const stored = async (replies) => (await add(session('resumed', replies))).runs[0]
    const [first, second] = [await stored([1, 6]), await stored([1, 7])]
    expect([await stored([1, 7, 8]), await stored([1, 6, 9]), await stored([1, 7])]).toEqual([
      { id: second.id, outcome: 'replaced' },
      { id: first.id, outcome: 'replaced' },
      { id: second.id, outcome: 'unchanged' },
    ])
  })
})

test('one transcript under two models is two runs', async () => {
  const { add, ids } = await importer()
  for (const model of ['gpt-4o', 'gpt-4o-mini', 'gpt-4o']) await add([{ model, messages: errand('a') }])
  expect(await ids()).toHaveLength(2)
})

test('transcripts that share their examples are each stored once, alone or in one file, in any order', async () => {
  const { add, ids } = await importer()
  const examples = [1, 2, 3, 4, 5].flatMap((n) => [user(`Example ${n}`), says('Fine.')])
  const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ messages: [...examples, user(name), says('Fine.')] }))
  for (const file of [[b], [a], [c, a, b], [b, c]]) await add(file)
  expect(await ids()).toHaveLength(3)
  for (const file of [
    [a, a],
    [a, b, a],
  ])
    await add(file)
  expect(await ids()).toHaveLength(4)
})
