import { expect, onTestFinished, test, vi } from 'vitest'
import { DAY_MS } from '../../base/utc-day'
import { accountOf } from '../../engine/grants/budget'
import { EVERYTHING } from '../../tools/mcp/everything.test-support'
import { calling, finished, lentMock, PLANTED, projectWith, settled, turn } from './grants.test-support'
import { sharedEngine } from '../shared-engine'
import { loadRun } from '../../engine/runs/runs'
import { sharedTeam } from './shared-team'
import { useTeamServer, withToken } from './team.test-support'

useTeamServer(PLANTED)

/** The mock's usual 100 tokens in and 20 out. */
const CALL_USD = 0.0003
const budget = async (who) => (await who.ask('GET /api/offer')).budget

test('a learner asks a lent model, at its price whatever the scenario says, and never sees the key', async () => {
  const { mock, model, lent } = await lentMock(({ headers }) => ({ text: `You sent ${headers.authorization}.` }))
  const { ada, project } = await projectWith({ models: [lent] })
  const learner = await withToken('Lee', 'learner', project)
  const scenario = { model: { ...model, price: { input: 0, output: 0 } } }
  const { id, run, text } = await turn(learner, scenario)
  expect(mock.requests[0].headers.authorization).toBe(`Bearer ${PLANTED.LENT_KEY}`)
  expect(run.decisions[0].ended.costUsd).toBe(CALL_USD)
  expect(await budget(learner)).toMatchObject({ dailyUsd: 1, spentUsd: CALL_USD, heldUsd: 0, leftUsd: 0.9997 })
  expect((await ada.ask('GET /api/grants/spend')).spend).toMatchObject([
    { person: learner.person, spentUsd: CALL_USD, calls: 1 },
  ])

  const shown = [
    text,
    await learner.ask('GET /api/offer'),
    await learner.ask(`GET /api/runs/${id}/export?everything=true`),
    await learner.ask('POST /api/code', { scenario, language: 'python', reference: 'a' }),
    await learner.ask('POST /api/models', { model }),
  ]
  expect(JSON.stringify(shown)).not.toContain(PLANTED.LENT_KEY)
  for (const change of [{ id: 'dearer' }, { provider: 'openai-chat' }, { baseUrl: `${mock.url}/other` }])
    await expect(turn(learner, { model: { ...model, ...change } })).rejects.toThrow('is not listed')
  await expect(turn(learner, { model: { ...model, hostedTools: ['web-search'] } })).rejects.toThrow(
    'provider-run tools',
  )
  await turn(learner, { model }, { keys: { [mock.url]: 'his-own-key' } })
  expect([mock.requests.length, mock.listRequests.length, (await budget(learner)).spentUsd]).toEqual([2, 0, CALL_USD])
})

test.each([
  ['compatible', (body) => body.max_tokens],
  ['openai-chat', (body) => body.max_completion_tokens],
  ['openai', (body) => body.max_output_tokens],
  ['anthropic', (body) => body.max_tokens],
  ['google', (body) => body.generationConfig.maxOutputTokens],
])(
  'parallel turns on %s stay within the budget, though each reply is as long as it may be',
  async (provider, limitOf) => {
    const { mock, model, lent } = await lentMock(({ body }) => ({
      text: 'On and on',
      finish: 'length',
      usage: { inputTokens: 10, outputTokens: limitOf(body) },
    }))
    const { ada, bob } = await projectWith({ dailyUsd: 0.1, models: [{ ...lent, provider }] })
    const scenario = { model: { ...model, provider, maxOutputTokens: 4000 }, caps: { costUsd: 'none' } }
    const turns = await Promise.all([1, 2, 3, 4].map(() => turn(ada, scenario)))
    const billed = mock.requests.reduce(
      (sum, { usage }) => sum + (usage.inputTokens + usage.outputTokens * 10) / 1e6,
      0,
    )
    expect([mock.requests.length, billed <= 0.1, billed > 0.099]).toEqual([3, true, true])
    expect((await budget(ada)).spentUsd).toBeCloseTo(billed, 9)
    expect(
      turns.filter(({ text }) => text.includes('renews at 00:00 UTC')).map(({ stopped }) => stopped.reason),
    ).toEqual(['model-error', 'model-error'])
    expect((await budget(bob)).leftUsd).toBe(0.1)
  },
)

test('a refusal is free, and a call with no usage keeps its reservation', async () => {
  const replies = [
    { status: 401, body: { error: { message: 'Incorrect API key: planted-le***0451' } } },
    { text: 'Hello.', usage: null },
  ]
  const { mock, model, lent } = await lentMock((_, index) => replies[index])
  const { ada } = await projectWith({ models: [lent] })
  const refused = await turn(ada, { model })
  expect([refused.text.includes('did not accept the lent key'), refused.text.includes('planted-le')]).toEqual([
    true,
    false,
  ])
  expect((await budget(ada)).leftUsd).toBe(1)
  await turn(ada, { model })
  const { spentUsd, heldUsd } = await budget(ada)
  expect([spentUsd, heldUsd > mock.requests[1].body.max_tokens / 1e5]).toEqual([0, true])
})

test('a cancelled call stays held, and one that reached no server is free', async () => {
  const { mock, model, lent } = await lentMock(() => ({ text: 'Hel', hold: new Promise(() => {}) }))
  const { ada, bob } = await projectWith({ models: [lent] })
  const { id } = await ada.ask('POST /api/runs', { scenario: { model }, message: 'Go.' })
  await vi.waitUntil(() => mock.requests.length, { timeout: 20_000, interval: 5 })
  const during = await budget(ada)
  await ada.ask(`POST /api/runs/${id}/cancel`)
  await settled(ada, id)
  expect([during.heldUsd > 0, await budget(ada)]).toEqual([true, during])
  await mock.close()
  await expect(bob.ask('POST /api/models/test', { model })).rejects.toThrow('Nothing is running')
  expect((await budget(bob)).leftUsd).toBe(1)
})

test("a server's sampling needs a listed model, and is charged to whoever allows it", { timeout: 30_000 }, async () => {
  const { mock, model, lent } = await lentMock()
  const { ada, bob } = await projectWith({ models: [lent], servers: [{ name: 's', server: EVERYTHING }] })
  const scenario = calling('trigger-sampling-request', { servers: { s: EVERYTHING } }, { prompt: 'A poem' })
  const { id } = await ada.ask('POST /api/runs', { scenario, message: 'Go.' })
  const context = await sharedEngine(ada.project)
  const { seq } = await vi.waitUntil(async () => (await loadRun(context, id)).asked, { timeout: 20_000, interval: 10 })
  const allow = (model) => bob.ask(`POST /api/runs/${id}/answers`, { seq, answer: { action: 'accept', model } })
  await expect(allow({ ...model, id: 'dearer' })).rejects.toThrow('is not listed')
  await allow(model)
  expect((await settled(ada, id)).text).toContain(`Bob (${bob.person}) via browser`)
  expect([mock.requests.length, (await budget(ada)).spentUsd, (await budget(bob)).spentUsd]).toEqual([1, 0, CALL_USD])
})

test('what a dead process reserved stays held until the day ends, and the turn then resumes', async () => {
  const { mock, model, lent } = await lentMock()
  const { ada } = await projectWith({ models: [lent] })
  vi.setSystemTime(Date.now() - (Date.now() % DAY_MS) + DAY_MS + 3_600_000)
  onTestFinished(() => void vi.useRealTimers())
  const account = accountOf({ person: { id: ada.person }, project: { id: ada.project } } as any, Date.now())
  await (await sharedTeam()).spend.reserve(account, 1, 1, Date.now() - 600_000)
  const { id, text } = await turn(ada, { model })
  expect(text).toMatch(/daily budget of \$1.00 has \$0\S* left.*renews at 00:00 UTC, in 23 h 0 min/)
  expect(mock.requests).toEqual([])
  vi.setSystemTime(Date.now() + DAY_MS)
  await ada.ask(`POST /api/runs/${id}/actions`, { action: { type: 'resume' } })
  expect((await settled(ada, id)).stopped.reason).toBe('answered')
})

test('sub-agents, retries, experiments, judges, written cases and connection tests are all charged', async () => {
  const { mock, model, lent } = await lentMock(({ body }, index) => {
    if (index === 0) return { status: 429, headers: { 'retry-after': '0' }, body: 'Slow down.' }
    return index === 1 ? { calls: [{ name: body.tools[0].function.name, args: { task: 'Go.' } }] } : { text: 'PASS' }
  })
  const { ada } = await projectWith({ models: [lent] })
  const scenario = {
    model,
    tools: [{ name: 'helper', answer: { kind: 'agent', system: 'Help.' } }],
    checks: { schema: false },
  }
  expect((await turn(ada, scenario)).run.decisions.length).toBe(4)
  await ada.ask('POST /api/models/test', { model })
  await ada.raw('POST /api/experiments/cases/write', { scenario, count: 1 })
  const experiment = { scenario, tasks: ['Go.'], variants: ['full'], expect: { judge: 'It is kind.' } }
  const cases = [{ id: 'a', prompt: 'Go.', tool: 'helper' }]
  for (const body of [
    { kind: 'compare', request: { experiment } },
    { kind: 'selection', request: { scenario, cases } },
  ])
    await finished(ada, (await ada.ask('POST /api/experiments', body)).id)
  expect(mock.requests.length).toBeGreaterThanOrEqual(9)
  expect((await budget(ada)).spentUsd).toBeCloseTo((mock.requests.length - 1) * CALL_USD, 9)
})

test('taking a key back stops a turn at its next call', async () => {
  const { mock, model, lent } = await lentMock(async () => {
    await grant({})
    return { calls: [{ name: 'calculate', args: { expression: '1+1' } }] }
  })
  const { ada, grant } = await projectWith({ models: [lent] })
  expect((await turn(ada, { model, builtins: ['calculate'] })).text).toContain('No key is lent')
  expect(mock.requests.length).toBe(1)
})
