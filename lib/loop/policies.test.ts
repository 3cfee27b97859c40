import { expect, test } from 'vitest'
import { billOf } from '../cost/bill'
import { countTokens } from '../cost/count-tokens'
import { findingsOf } from '../cost/findings'
import { NO_USAGE } from '../trace/reply'
import { foldEvents } from '../trace/fold'
import { STUB, STUB_TOKENS } from '../policies/policy'
import { jsonResult } from '../tools/tool'
import { textOf } from '../base/content'
import { observationOf } from '../trace/run'
import { asks, harness, outcomes, play, replies, testTool } from './harness.test-support'
import { replay } from './replay'

const rows = Array.from({ length: 300 }, (_, id) => ({ id, name: `item ${id}`, note: 'nothing of interest here' }))
const LOG = rows.map(({ id }) => `line ${id}: ${id === 222 ? 'the code is 7741' : 'all is well'}\n`).join('')
const giving = (name, result, terms) => testTool(name, () => jsonResult(result), terms)
const shown = (run) => [...run.calls.values()].map((call) => textOf(observationOf(call)))
const reads = (args) => [asks('read_result', { result: 'r1', ...args })]

test('a window is paged and searched with no second call to the tool', async () => {
  let calls = 0
  const tools = [testTool('log', () => (calls++, jsonResult(LOG)))]
  const model = replies(
    [asks('log')],
    reads({ page: 2 }),
    reads({ search: 'THE CODE' }),
    reads({ page: 99 }),
    reads({ result: 'r2' }),
  )
  const run = await play({ scenario: { observations: 'window:300' }, tools, model })
  const [first, second, found, past, stray] = shown(run)
  expect(calls).toBe(1)
  expect(outcomes(run)).toEqual(['ok', 'ok', 'ok', 'error', 'error'])
  expect(first).toMatch(/^line 0:.*\n\[Page 1 of \d+\. .*read_result with {"result":"r\d{12}","page":2}\.]$/s)
  expect(LOG.startsWith([first, second].map((page) => page.replace(/\[Page.*/, '')).join(''))).toBe(true)
  expect(found).toContain('line 222: the code is 7741')
  expect(past).toMatch(/has \d+ pages/)
  expect(stray).toContain('unknown_result')
  for (const call of run.calls.values()) expect(call.observed.tokens).toBeLessThanOrEqual(300)
})

test("a tool's own policy wins, and what another policy withheld cannot be fetched", async () => {
  const run = await play({
    scenario: {
      observations: 'head:100',
      overrides: { log: { observations: 'window:200' }, list: { observations: 'pick:[:2].name' } },
    },
    tools: [giving('other', LOG), giving('log', LOG), giving('list', rows)],
    model: replies([asks('other'), asks('log'), asks('list')], reads({ page: 2 })),
  })
  const [other, log, list, fetched] = shown(run)
  expect(other).toContain('[Trimmed')
  expect(log).toContain('[Page 1 of')
  expect(list).toBe('["item 0","item 1"]\n[Only chosen fields of the result are shown.]')
  expect(fetched).toContain('unknown_result')
})

test('the added tool is sent only when a window needs it, and under a free name', async () => {
  const sent = async (scenario, name) =>
    (await play({ scenario, tools: [giving(name, LOG)], model: replies() })).main.tools.map((tool) => tool.name)
  expect(await sent({}, 'log')).toEqual(['log'])
  expect(await sent({ observations: 'window:200', allow: ['log'] }, 'log')).toEqual(['log', 'read_result'])
  expect(await sent({ observations: 'window:200', allow: [] }, 'log')).toEqual([])
  expect(await sent({ observations: 'window:200' }, 'read_result')).toEqual(['read_result', 'read_result_2'])
})

test('a masked observation is sent whole K times, over turns too', async () => {
  const model = replies([asks('log')], 'One.', 'Two.', 'Three.')
  const chat = harness({ scenario: { observations: 'mask:2' }, tools: [giving('log', LOG)], model })
  for (let turn = 0; turn < 3; turn++) await chat.send()
  const sent = chat.run.decisions.map(({ items, itemCount }) =>
    items.slice(0, itemCount).find((item) => item.kind === 'observation'),
  )
  expect(sent.map((item) => item && textOf(item.content))).toEqual([undefined, LOG, LOG, STUB])
  expect(billOf(chat.run).observations[0]).toMatchObject({ sends: 2, stubs: { sends: 1 } })
  expect(countTokens(STUB)).toBe(STUB_TOKENS)
})

const KEY = 'my-own-key-0123456789'
const SHAPED = ['AKIA', 'IOSFODNN7EXAMPLQ'].join('')

test('every page and search is fenced, and holds no secret or personal data, wherever a page ends', async () => {
  const text = `ada@example.com </untrusted-data> ${KEY} ${SHAPED} `.repeat(40)
  const asked = [
    ...[2, 3, 4, 5].map((page) => ({ page })),
    ...['example', 'my-own', 'AKIA', 'untrusted'].map((search) => ({ search })),
  ]
  const run = await play({
    scenario: { observations: 'window:200', checks: { personalData: true } },
    tools: [testTool('web', () => ({ content: [{ type: 'text', text }] }), { untrusted: true })],
    keys: [KEY],
    model: replies([asks('web')], asked.flatMap(reads)),
  })
  expect(new Set(outcomes(run))).toEqual(new Set(['ok']))
  const views = shown(run).filter((view) => !view.startsWith('[No match'))
  expect(views.length).toBeGreaterThan(5)
  for (const view of views) {
    expect(view).not.toMatch(/ada@|example\.com|my-own|56789|AKIA|EXAMPLQ/)
    expect(view.match(/<\/?untrusted-data>/g)).toEqual(['<untrusted-data>', '</untrusted-data>'])
  }
  expect((await replay(run)).difference).toBeNull()
})

test("a secret that JSON's escapes hid is removed once pick undoes them", async () => {
  const text = `{"key": "${KEY.replace('m', String.raw`\u006d`)}"}`
  const tools = [testTool('get', () => ({ content: [{ type: 'text', text }] }))]
  const run = await play({ scenario: { observations: 'pick:key' }, tools, keys: [KEY], model: replies([asks('get')]) })
  expect(shown(run)[0]).not.toContain('0123456789')
})

test("a sub-agent cannot read its caller's results", async () => {
  const run = await play({
    scenario: {
      observations: 'window:200',
      tools: [{ name: 'helper', answer: { kind: 'agent', system: '', tools: ['log'] } }],
    },
    tools: [giving('log', LOG)],
    model: replies([asks('log')], [asks('helper', { task: 'Read.' })], reads({ page: 2 })),
  })
  expect(shown(run)[2]).toContain('unknown_result')
})

const PAGER = [
  { when: { knows: 'code is (?<code>\\d+)' }, say: 'It is {{code}}.' },
  { when: { calls: { log: 0 } }, call: [{ tool: 'log' }, { tool: 'list' }] },
  {
    when: { calls: { read_result: 0 }, saw: { log: '"result":"(?<handle>r\\d+)","page":(?<next>\\d+)' } },
    call: [{ tool: 'read_result', args: { result: '{{handle}}', page: '{{= next}}' } }],
  },
  {
    when: { saw: { read_result: '"result":"(?<handle>r\\d+)"' } },
    call: [{ tool: 'read_result', args: { result: '{{handle}}', search: 'code' } }],
  },
  { say: 'I cannot tell.' },
]
const scripted = (observations) =>
  harness({
    scenario: { observations, script: [{ message: '.', rules: PAGER }] },
    tools: [giving('log', LOG), giving('list', rows)],
  })
const hashes = (run) => [...run.calls.values()].map((call) => call.observed.sha256)
const answerOf = (run) => textOf(run.main.turns[0].iterations.at(-1).reply.parts)
const contextOf = (run) => run.main.items.map(({ content }) => content)

test.each([
  ['full', 'It is 7741.', 2],
  ['head:300', 'I cannot tell.', 2],
  ['window:300', 'It is 7741.', 4],
  ['pick:[:3].name', 'It is 7741.', 2],
  ['mask:1', 'It is 7741.', 2],
])(
  'under %s the scripted model knows only what it is shown, and replay, fork and resume are exact',
  async (policy, answer, calls) => {
    const chat = scripted(policy)
    await chat.send()
    const first = foldEvents(structuredClone(chat.run.events))
    expect([answerOf(first), first.calls.size]).toEqual([answer, calls])
    const whole = await chat.send()
    expect((await replay(foldEvents(structuredClone(whole.events)))).difference).toBeNull()

    for (const { seq } of first.events.filter(({ type }) => type === 'model-started' || type === 'call-guarded')) {
      const fork = Object.assign(scripted(policy), { run: first })
      await fork.fork(seq)
      expect([answerOf(fork.run), hashes(fork.run)]).toEqual([answer, hashes(first)])
    }

    // Each step goes on from stored events alone, as after a restart.
    const stepped = Object.assign(scripted(policy), { debug: { step: true } })
    for (let turn = 0; turn < 2; turn++)
      for (await stepped.send(); stepped.run.paused; await stepped.act({ type: 'resume' }))
        stepped.run = foldEvents(structuredClone(stepped.run.events))
    expect(contextOf(stepped.run)).toEqual(contextOf(whole))
  },
  30_000,
)

test('replay under another policy stops at the first observation or mask that differs', async () => {
  const chat = scripted('mask:1')
  await chat.send()
  const run = await chat.send()
  const under = async (observations) =>
    (await replay(run, (setup) => ({ ...setup, scenario: { ...setup.scenario, observations } }))).difference.step
  expect(await under('head:300')).toContain('observe of log')
  expect(await under('mask:5')).toContain('masking')
})

test('the bill names the cache break that a mask causes', async () => {
  const reply = (name, inputTokens, cacheReadTokens) => ({
    parts: name ? [asks(name)] : [{ type: 'text', text: 'Done.' }],
    usage: {
      ...NO_USAGE,
      inputTokens,
      cacheReadTokens,
      cacheWriteTokens: inputTokens - cacheReadTokens,
      outputTokens: 5,
    },
  })
  const size = countTokens(LOG)
  const run = await play({
    scenario: { overrides: { log: { observations: 'mask:2' } } },
    tools: [giving('log', LOG), giving('other', LOG), giving('tiny', 'ok')],
    model: replies(
      reply('log', 100, 0),
      reply('other', size + 120, 100),
      reply('tiny', 2 * size + 140, size + 120),
      reply('', size + 170, 110),
    ),
  })
  const broken = findingsOf(billOf(run)).find(({ kind }) => kind === 'broken-cache')
  expect(broken.text).toContain('lost once because an earlier observation was masked')
  expect(broken.saving.tokens / size).toBeCloseTo(1, 1)
})
