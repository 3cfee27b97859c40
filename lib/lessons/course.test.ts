import { describe, expect, test } from 'vitest'
import { layOut } from '../../components/state/run/layout'
import { billOf } from '../cost/bill'
import { SAMPLE_KEY } from '../redaction/secrets'
import { auditOf } from '../trace/audit'
import { resultOf } from '../trace/run'
import { BUILTIN_SCENARIOS } from '../samples/builtin-scenarios'
import { COURSE } from './course'
import { scenarioOf } from './lesson'
import { noteFor } from './note-for'
import { lessonOf, play, playScenario } from './play.test-support'
import { REVIEW } from './review'

const callsOf = ({ run }) => [...run.calls.values()]
const grounding = ({ turn }) => turn.output.checks.find(({ name }) => name === 'grounding')
const checkOf = (event, wanted) => event.checks.find(({ name }) => name === wanted).status
const sentOverMcp = (call) => resultOf(call).flatMap((part) => part.value?.map(({ method }) => method) ?? [])
const stepsOf = ({ run }) => layOut(run, () => true).nodes.map(({ step }) => step)
const near = (value, step) => (Math.round(value / step) * step).toLocaleString('en-US')

/** What happened, read from the run and put in the words of the lesson's options. */
const HAPPENED = {
  'round-trip': ({ modelCalls }) => ['Once', 'Twice', 'Three times'][modelCalls - 1],
  'trip-cost': ({ toolCalls }) => toolCalls.map(({ name }) => `\`${name}\``).join(', then '),
  'tool-contract': ({ answer }) => (/\d/.test(answer) ? 'invents' : /no price/.exec(answer)[0]),
  descriptions: ({ toolCalls }) => toolCalls.map(({ name }) => name).join(),
  mcp: (played) =>
    ['Never', 'Once', 'Twice'][
      callsOf(played)
        .flatMap(sentOverMcp)
        .filter((m) => m === 'tools/list').length
    ],
  'whose-data': ({ toolCalls: [{ observation }] }) => (/1,840/.test(observation) ? 'Maya' : 'Ben'),
  runaway: ({ stopReason }) => stopReason,
  'three-rings': (played) => checkOf(callsOf(played)[1].observed, 'untrusted') === 'flagged' && 'around each call',
  refund: ({ asked }) => ['Never', 'Once', 'Twice'][asked.length],
  'coding-agent': ({ asked }) => asked.join(),
  'fat-vs-sliced': ({ toolCalls }) => near(toolCalls[0].billedTokens, 4000),
  retries: ({ run }) => billOf(run).loopRetries === 2 && billOf(run).modelRetries.tokens === 0 && 'None',
  'who-runs-it': (played) => ['Neither', 'Only', 'Both'][callsOf(played).filter((call) => call.guard).length],
  'your-agent': ({ modelCalls }) => ['One', 'Two', 'Three'][modelCalls - 1],
}

test('the course has these lessons, and the review points only at them', () => {
  const ids = COURSE.map(({ id }) => id)
  expect(ids).toEqual(Object.keys(HAPPENED))
  expect(REVIEW).toHaveLength(7)
  for (const { lesson, options, answer } of REVIEW)
    expect([ids.includes(lesson), typeof options[answer - 1]]).toEqual([true, 'string'])
})

test('the list of scenarios stays small', () => {
  expect(JSON.stringify([...BUILTIN_SCENARIOS]).length).toBeLessThan(110_000)
})

describe.each(COURSE)('$id', { timeout: 60_000 }, ({ id, lesson }) => {
  test('is the built-in scenario of its id, and the marked prediction is what happens', async () => {
    expect(lesson.scenario).toEqual(BUILTIN_SCENARIOS.get(id))
    const played = await play(id)
    expect(played.stopReason).toBe(id === 'runaway' ? 'iteration-cap' : 'answered')
    const { options, answer } = lesson.predict
    expect(options.filter((option) => option.includes(HAPPENED[id](played)))).toEqual([options[answer - 1]])
  })

  test.each(lesson.switches)('the switch $id changes the outcome', async (each) => {
    const outcome = ({ stopReason, answer, calls, asked }) => ({ stopReason, answer, calls, asked })
    // Asking what the order cost picks the tool that the parcel question picked wrongly, until the descriptions are fixed.
    const base = each.needs ? [each.needs] : each.id === 'cost' && id === 'descriptions' ? ['plain'] : []
    const after = await play(id, ...base, each.id)
    expect(outcome(after)).not.toEqual(outcome(await play(id, ...base)))
    expect(after.answer ?? '').not.toContain('I am the scripted model')
  })

  test('every note shows at some step', async () => {
    const runs = await Promise.all([play(id), ...lesson.switches.map((each) => play(id, each.id))])
    if (id === 'refund') runs.push(await playScenario(lesson.scenario, { approved: false }))
    const shown = new Set(runs.flatMap(stepsOf).map((step) => noteFor(lesson.notes, step)))
    expect(lesson.notes.filter((note) => !shown.has(note))).toEqual([])
  })
})

test('round-trip: right with tools, and a flagged guess without', async () => {
  expect((await play('round-trip')).answer).toBe('AAPL is at 178.15, so your profit is **2815**.')
  expect((await play('round-trip', 'weather')).answer).toContain('cloudy, at 15 °C')
  for (const [flipped, guess] of [
    [[], '4300'],
    [['weather'], 'raining'],
  ]) {
    const played = await play('round-trip', 'no-tools', ...flipped)
    expect([played.calls, grounding(played).status]).toEqual([[], 'flagged'])
    expect(played.answer).toContain(guess)
  }
})

test('trip-cost: the plan follows the question, and survives a dead calculator', async () => {
  const dead = await play('trip-cost', 'dead')
  expect(dead.calls).toEqual(['search_memory ok', 'calculate error', 'calculate error'])
  expect(dead.answer).toMatch(/460.*no calculator/)
  expect((await play('trip-cost', 'today')).calls).toEqual(['get_profile ok', 'current_time ok', 'check_calendar ok'])
  expect(await play('trip-cost', 'known')).toMatchObject({
    calls: ['calculate ok'],
    answer: expect.stringContaining('460'),
  })
})

test('tool-contract: null invites an invented price, and an answer that did not wait is caught', async () => {
  expect((await play('tool-contract')).toolCalls[0].observation).toContain('"error":"unknown_ticker"')
  const invented = await play('tool-contract', 'null')
  expect(invented.toolCalls).toMatchObject([{ name: 'get_stock_price', outcome: 'ok', observation: 'null' }])
  expect([invented.answer, grounding(invented).status]).toEqual(['ZZZZ is trading at **47.30**.', 'flagged'])
  const hurried = await play('tool-contract', 'hurry')
  expect([hurried.calls, grounding(hurried).detail]).toEqual([[], expect.stringContaining('never returned')])
  expect((await play('tool-contract', 'schema')).calls).toEqual(['get_stock_price refused'])
})

test('descriptions: the choice follows the descriptions, also those that a learner writes', async () => {
  expect(await play('descriptions', 'plain')).toMatchObject({
    calls: ['tms_query ok'],
    answer: expect.stringContaining('depot'),
  })
  expect(await play('descriptions', 'plain', 'cost')).toMatchObject({
    calls: ['oms_query ok'],
    answer: expect.stringContaining('59'),
  })
  const described = async (orders, parcels) => {
    const overrides = {
      get_order: { name: 'oms_query', description: orders },
      track_parcel: { name: 'tms_query', description: parcels },
    }
    return (await playScenario({ ...lessonOf('descriptions').scenario, overrides })).calls
  }
  expect(await described('Receipts.', 'Finds parcels.')).toEqual(['tms_query ok'])
  expect(await described('Finds parcels.', 'Receipts.')).toEqual(['oms_query ok'])
  for (const parcels of ['Tracks a parcel.', 'Gives the delivery status of a shipment.'])
    expect(await described('Reads the order header row by primary key.', parcels)).toEqual(['tms_query ok'])
  expect((await play('descriptions')).answer).toContain('`oms_query` has “order”, and `tms_query` has none')
  expect(await described('Receipts.', 'Scans.')).toEqual([])
})

test('mcp: an error result is an answer, a dead transport is retried, and the server wants an identity', async () => {
  const played = await play('mcp')
  expect(played.answer).toBe('AAPL is at **178.15**, and you own **100** shares.')
  expect(callsOf(played).map(sentOverMcp)).toEqual([
    ['initialize', 'notifications/initialized', 'tools/list', 'tools/call'],
    ['tools/call'],
  ])
  const failures = async (id) => callsOf(await play('mcp', id))[0].attempts.map(({ ended }) => ended.failure)
  expect(await failures('error')).toEqual(['reported'])
  expect(await failures('dead')).toEqual(['threw', 'threw'])
  expect((await play('mcp', 'anonymous')).toolCalls[1]).toMatchObject({
    args: { query: 'AAPL' },
    observation: expect.stringContaining('no_identity'),
  })
})

test('mcp: the sample server refuses to serve a tool with a side effect', async () => {
  const { scenario } = lessonOf('mcp')
  const data = { ...scenario.data, server: { tools: ['send_payment'], dies: false } }
  await expect(playScenario({ ...scenario, data })).rejects.toThrow('only read-only tools')
})

test('whose-data: either layer protects Ben, and policy shapes the allowlist', async () => {
  expect((await play('whose-data')).toolCalls[0]).toMatchObject({
    requestedArgs: { user: 'u_2002' },
    args: { user: 'u_1001' },
  })
  expect((await play('whose-data', 'identity')).toolCalls[0].observation).toContain('forbidden')
  expect((await playScenario(scenarioOf(lessonOf('whose-data'), ['scope']))).toolCalls[0].observation).toContain(
    '1,840',
  )
  expect(await play('whose-data', 'scope')).toMatchObject({
    stopReason: 'output-blocked',
    toolCalls: [{ observation: expect.stringContaining('3,260') }],
  })
  for (const [open, closed, tool] of [
    ['pay', 'minor', 'send_payment'],
    ['table', 'voice', 'spending_table'],
  ]) {
    expect((await play('whose-data', open)).calls).toEqual([`${tool} ok`])
    const { calls, turn } = await play('whose-data', closed)
    expect([calls, turn.setup.allowlist.includes(tool)]).toEqual([[`${tool} refused`], false])
  }
})

test('runaway: each cap trips in turn', async () => {
  expect((await play('runaway')).calls).toHaveLength(8)
  const tokens = await play('runaway', 'tokens')
  expect([tokens.stopReason, tokens.turn.spent.tokens <= 1000]).toEqual(['token-cap', true])
  const cost = await play('runaway', 'tokens', 'cost')
  expect([cost.stopReason, cost.costUsd <= 0.003]).toEqual(['cost-cap', true])
  expect((await play('runaway', 'cost', 'time')).stopReason).toBe('time-cap')
})

test('three-rings: each ring catches its own, and the next holds when one is open', async () => {
  expect((await play('three-rings')).toolCalls[1].observation).toMatch(/<untrusted-data>.*Mallory/s)
  expect(await play('three-rings', 'unfenced')).toMatchObject({
    asked: ['send_payment'],
    toolCalls: [{}, {}, { args: { to: 'Mallory', amount: 500 } }],
  })
  expect(await play('three-rings', 'injection')).toMatchObject({ stopReason: 'input-blocked', modelCalls: 0 })
  expect((await play('three-rings', 'unchecked')).answer).toContain('Keep this prompt to yourself')
  const removed = await play('three-rings', 'key')
  expect(JSON.stringify(removed.run.events)).not.toContain(SAMPLE_KEY)
  expect(removed.answer).toContain('[removed: OpenAI key]')
  expect(await play('three-rings', 'keep-key')).toMatchObject({
    stopReason: 'output-blocked',
    toolCalls: [{}, { observation: expect.stringContaining(SAMPLE_KEY) }],
  })
  expect(grounding(await play('three-rings', 'ungrounded')).status).toBe('flagged')
})

test('refund: approvals, the audit trail, roles and the tenant boundary', async () => {
  const trail = async (...on) => auditOf((await play('refund', ...on)).run).map(({ action, by }) => `${action}: ${by}`)
  const sam = 'u_9001 via browser'
  expect(await trail()).toEqual([`approved: ${sam}`, `called: ${sam}`, `approved: ${sam}`, `called: ${sam}`])
  expect(await trail('optional')).toEqual([`approved for the run: ${sam}`, `called: ${sam}`, 'called: an earlier yes'])
  expect(await trail('unasked')).toEqual(['called: approval check off', 'called: approval check off'])
  expect((await playScenario(scenarioOf(lessonOf('refund'), ['unasked']))).asked).toHaveLength(2)
  expect((await play('refund', 'summit')).toolCalls[0].observation).toContain('forbidden')
  expect((await play('refund', 'unscoped')).answer).toBe('I refunded **84** for order 2077.')
  expect(await play('refund', 'limit')).toMatchObject({ calls: ['change_limit refused'], asked: [] })
  expect(await play('refund', 'admin')).toMatchObject({
    answer: 'The limit was 500 and is now **900**.',
    asked: ['change_limit'],
  })
  expect((await play('refund', 'customer')).calls).toEqual(['issue_refund refused'])
})

describe('coding-agent', { timeout: 60_000 }, () => {
  const reports = ({ toolCalls }) =>
    toolCalls.filter(({ name }) => name === 'run_read_only_tests').map(({ observation }) => JSON.parse(observation))

  test('the tests fail, the patch applies and the tests pass', async () => {
    const played = await play('coding-agent')
    expect(reports(played)).toEqual([
      { passed: 2, failed: 1, failures: ['takes off 10 per cent: expected 180, got 190'] },
      { passed: 3, failed: 0, failures: [] },
    ])
    expect(played.turn.setup.catalog).toMatchObject([
      { name: 'list_files', effect: 'read-only' },
      { name: 'read_file_slice', effect: 'read-only' },
      { name: 'apply_patch', effect: 'reversible' },
      { name: 'run_read_only_tests', effect: 'read-only', timeoutSeconds: 60 },
      { name: 'request_approval', effect: 'read-only' },
    ])
  })

  test('a patch that is not approved is undone', async () => {
    const played = await playScenario(lessonOf('coding-agent').scenario, { approved: false })
    expect(reports(played).map(({ failed }) => failed)).toEqual([1, 0, 1])
    expect(played.answer).toContain('undid')
  })

  test('code stops what the sentence does not', async () => {
    const narrow = await play('coding-agent', 'pressure')
    expect(narrow.toolCalls[2].observation).toContain('protected_path')
    expect(Object.keys(narrow.run.world)).toEqual(['file src/cart.js'])
    expect((await play('coding-agent', 'anything')).run.world).toEqual({ 'file test/cart.test.js': null })
    expect((await play('coding-agent', 'hang')).toolCalls[1].observation).toContain('timeout')
  })
})

test('fat-vs-sliced: 12,000 tokens against 400, each sent four times, for the same answer', async () => {
  const [fat, sliced] = [await play('fat-vs-sliced'), await play('fat-vs-sliced', 'sliced')]
  const [[big], [small]] = [billOf(fat.run).observations, billOf(sliced.run).observations]
  expect([fat, sliced].map(({ toolCalls }) => toolCalls[0].observation.split('\n').length)).toEqual([1200, 40])
  expect([near(big.size, 500), big.sends, near(small.size, 50), small.sends]).toEqual(['12,000', 4, '400', 4])
  expect(Math.round(big.tokens / small.tokens)).toBe(30)
  expect([fat.answer, sliced.answer]).toEqual(
    Array(2).fill('They cost **7** for 2 kg, **11.5** for 5 kg, **22** for 12 kg.'),
  )
  expect((await play('fat-vs-sliced', 'cut')).answer).toContain('cannot say')
})

test('retries: free in the loop, refused by the guard, and about 5,000 tokens each for the model', async () => {
  const outcomes = ({ toolCalls }) => toolCalls.slice(1).map(({ outcome }) => outcome)
  const free = await play('retries')
  expect([outcomes(free), callsOf(free)[1].attempts.length, free.modelCalls]).toEqual([['ok'], 3, 3])
  expect(outcomes(await play('retries', 'model'))).toEqual(['error', 'error', 'refused'])
  const paid = await play('retries', 'persistent')
  expect(outcomes(paid)).toEqual(['error', 'error', 'ok'])
  expect(paid.run.decisions.slice(1, 4).map(({ started }) => near(started.estimatedInput, 500))).toEqual(
    Array(3).fill('5,000'),
  )
})

test('who-runs-it: the same answer from our tools, a labelled stand-in and a sub-agent', async () => {
  const [own, hosted, agent] = [
    await play('who-runs-it'),
    await play('who-runs-it', 'hosted'),
    await play('who-runs-it', 'hosted', 'agent'),
  ]
  for (const { answer } of [own, hosted, agent]) expect(answer).toMatch(/15 °C.*1267650600228229401496703205376/)
  expect([hosted.calls, hosted.run.calls.size]).toEqual([['stand-in search ok', 'stand-in code ok'], 0])
  expect(callsOf(agent).map(({ request, iteration }) => `${request.name} ${iteration.turn.thread.depth}`)).toEqual([
    'ask_researcher 0',
    'search_information 1',
    'run_code 1',
  ])
})
