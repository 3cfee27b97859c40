import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { setTimeout } from 'node:timers/promises'
import { startPostgres } from '../scripts/postgres.js'
import { answerOf, type Cluster, firstValue, LENT_KEY, startCluster } from './support/cluster'
import { expect, gate, test } from './support/fixtures'
import { begin, eventsOf, follow, summaryOf } from './support/turns'

// Two processes behind nginx, on a PostgreSQL of this file's own, which it restarts.

test.skip(!process.env.TURNSCOPE_TEST_DATABASE_URL, 'It needs PostgreSQL and nginx, which .ci/run installs.')
test.describe.configure({ mode: 'default', timeout: 180_000 })

const times = (count: number) => [...Array(count).keys()]
const SOON = { timeout: 90_000, intervals: [50] }
/** Every lease would be long past for the second process, if it went by its own clock. */
const FAST_CLOCK = { NODE_OPTIONS: '--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+60000' }

const payTool = ({ url }: { url: string }) => ({
  name: 'pay',
  effect: 'consequential',
  parameters: { type: 'object', properties: { number: { type: 'integer' } } },
  answer: { kind: 'http', method: 'POST', url },
})

/** An OTLP request with one model call of a trace. */
function modelCallSpan(trace: number, call: number) {
  const said = (role: string) =>
    JSON.stringify([{ role, parts: [{ type: 'text', content: `${role} ${trace} ${call}` }] }])
  const attributes = Object.entries({
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': said('user'),
    'gen_ai.output.messages': said('assistant'),
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }))
  const at = `${1.79e9 + trace * 2 + call}000000000`
  const ids = { traceId: String(trace).padStart(32, 'a'), spanId: String(call).padStart(16, 'b') }
  const span = { ...ids, name: 'chat', startTimeUnixNano: at, endTimeUnixNano: at, attributes }
  return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }
}

let postgres: Awaited<ReturnType<typeof startPostgres>>
let cluster: Cluster

test.beforeAll(async () => {
  postgres = await startPostgres()
  cluster = await startCluster(postgres.url, [{ ONLY_IN_FIRST: 'made-up-value' }, FAST_CLOCK])
})

test.afterAll(async () => {
  await cluster?.stop()
  postgres?.remove()
})

test('processes that start together on an empty database migrate it once', async () => {
  for (const api of [cluster.admin.first, cluster.admin.second])
    expect(await answerOf(api('runs'))).toMatchObject({ runs: [] })
  for (const table of ['turnscope.schema_version', 'turnscope.changes', 'turnscope_team.schema_version'])
    expect(await firstValue(postgres.url, `SELECT count(*) FROM ${table}`)).toBe('1')
})

test('nginx keeps a session or a token on one process, which holds its MCP connections', async ({ mockProvider }) => {
  const { url } = await mockProvider(() => ({}))
  await cluster.lend({ url }, { addresses: [{ url, headers: { authorization: '${ONLY_IN_FIRST}' } }] })
  const isFirst = async (api: Cluster['admin']['api']) => (await answerOf(api('grants'))).unset.length === 0
  expect([await isFirst(cluster.admin.first), await isFirst(cluster.admin.second)]).toEqual([true, false])
  for (const { api } of [cluster.admin, await (await cluster.invite(1, 'admin'))('Alan')])
    expect(new Set(await Promise.all(times(10).map(() => isFirst(api)))).size).toBe(1)
})

test('a turn that one process runs is followed, paused, approved and cancelled through the other', async ({
  mockProvider,
}) => {
  const replying = gate()
  const provider = await mockProvider((_, index) =>
    index === 0
      ? { text: 'I will pay.', calls: [{ name: 'pay', args: { number: 1 } }], hold: replying.closed }
      : { text: 'It is paid, and', hold: gate().closed },
  )
  const bank = await mockProvider(() => ({ body: { paid: true } }))
  const model = await cluster.lend(provider, { addresses: [{ url: bank.url }] })
  const join = await cluster.invite(2)
  const [{ first, second }, other] = [await join('Grace'), await join('Mallory')]
  const id = await begin(first, 'runs', { scenario: { model, tools: [payTool(bank)] }, message: 'Pay.' })

  /** Follows the run until this text has streamed, and gives the function that reads on to its last event. */
  async function seeDraft(api: typeof first, text: string) {
    const lines = createInterface(Readable.fromWeb((await api(`runs/${id}/events`)).body))[Symbol.asyncIterator]()
    for (let draft = ''; !draft.includes(text);) {
      const line = JSON.parse((await lines.next()).value)
      if (line.type === 'draft') draft += line.text
    }
    return async () => {
      let last = ''
      for await (last of lines);
      return JSON.parse(last)
    }
  }

  let lastEvent = await seeDraft(second, 'I will')
  for (const action of ['pause', 'cancel']) expect((await other.second(`runs/${id}/${action}`, {})).status).toBe(404)
  await answerOf(second(`runs/${id}/pause`, {}))
  replying.open()
  expect(await lastEvent()).toMatchObject({ type: 'turn-paused', waitsFor: 'step' })

  await begin(first, `runs/${id}/actions`, { action: { type: 'resume' } })
  const { call, waitsFor } = (await eventsOf(second, id)).at(-1)
  expect(waitsFor).toBe('approval')
  const approve = (api: typeof first) => api(`runs/${id}/actions`, { action: { type: 'decide', call, approved: true } })
  const statuses = (await Promise.all([approve(first), approve(second)])).map(({ status }) => status)
  expect(statuses.toSorted((a, b) => a - b)).toEqual([202, 409])

  const loser = statuses[0] === 409 ? first : second
  lastEvent = await seeDraft(loser, 'It is')
  await answerOf(loser(`runs/${id}/cancel`, {}))
  expect(await lastEvent()).toMatchObject({ type: 'turn-stopped', reason: 'cancelled' })
  expect([bank.requests.length, await provider.requests[1].abandoned]).toEqual([1, true])
})

test('removing a person or revoking a token takes effect in both processes', async ({ mockProvider }) => {
  const provider = await mockProvider(() => ({ text: 'Thinking', hold: gate().closed }))
  const model = await cluster.lend(provider)
  const learner = await (await cluster.invite(1))('Eve')
  const made = await answerOf(cluster.admin.first('tokens', { name: 'CI' }))
  const program = cluster.clientOf({ authorization: `Bearer ${made.token}` })
  const statuses = () =>
    Promise.all(
      [learner, program].flatMap(({ first, second }) => [first, second].map(async (api) => (await api('runs')).status)),
    )
  expect(await statuses()).toEqual([200, 200, 200, 200])

  const id = await begin(learner.first, 'runs', { scenario: { model }, message: 'Think.' })
  const stream = await learner.second(`runs/${id}/events`)
  await answerOf(cluster.admin.first(`tokens/${made.id}`, undefined, 'DELETE'))
  await answerOf(cluster.admin.second(`people/${learner.person.id}`, undefined, 'DELETE'))
  expect(await statuses()).toEqual([401, 401, 401, 401])
  await stream.text()
  expect((await summaryOf(cluster.admin.second, id)).stopReason).toBe('cancelled')
})

test('a budget holds for parallel turns in both processes', async ({ mockProvider }) => {
  const replying = gate()
  // Each call is billed as much as it was allowed.
  const provider = await mockProvider(({ body }) => ({
    text: 'Done.',
    usage: { inputTokens: 1, outputTokens: body.max_tokens ?? body.max_completion_tokens },
    hold: replying.closed,
  }))
  const model = { ...(await cluster.lend(provider, { dailyUsd: 0.0045 })), maxOutputTokens: 1000 }
  const { first, second } = await (await cluster.invite(1))('Ben')
  const ids = await Promise.all(
    times(12).map((n) => begin(n % 2 ? first : second, 'runs', { scenario: { model }, message: 'Go.' })),
  )
  await expect.poll(() => provider.requests.length, SOON).toBeGreaterThanOrEqual(3)
  replying.open()
  const reasons = await Promise.all(ids.map(async (id) => (await summaryOf(first, id)).stopReason))

  const { inputTokens, outputTokens } = provider.totals()
  expect(inputTokens + outputTokens).toBeLessThanOrEqual(4500)
  expect(reasons.filter((reason) => reason === 'answered')).toHaveLength(provider.requests.length)
  expect((await answerOf(second('offer'))).budget.spentUsd).toBeCloseTo((inputTokens + outputTokens) / 1e6, 9)
  expect(provider.requests[0].headers.authorization).toBe(`Bearer ${LENT_KEY}`)
})

test('kill -9 and restarts of PostgreSQL under load lose no span or step, and pay nothing twice', async ({
  mockProvider,
}) => {
  let isLoading = true
  // Every payment that the model asks for has a number of its own.
  const provider = await mockProvider((_, number) =>
    isLoading ? { calls: [{ name: 'pay', args: { number } }] } : { text: 'Done.' },
  )
  let onPayment = (): unknown => undefined
  const bank = await mockProvider(async () => (await onPayment(), await setTimeout(100), { body: { paid: true } }))
  const scenario = {
    model: await cluster.lend(provider, { addresses: [{ url: bank.url }], dailyUsd: 1000 }),
    tools: [payTool(bank)],
    checks: { approval: false },
    caps: { iterations: 'none', tokens: 'none', costUsd: 'none', seconds: 'none' },
  }
  const { api, first, second } = cluster.admin

  const shown = new Map<string, any[]>()
  /** As the page does, it reads on from where a broken stream ended. */
  async function view(id: string): Promise<void> {
    const events: any[] = []
    shown.set(id, events)
    while (events.at(-1)?.type !== 'turn-stopped')
      try {
        for await (const event of follow(api, id, events.length)) events.push(event)
      } catch {
        await setTimeout(100)
      }
  }
  const viewers: Promise<void>[] = []
  async function startTurns(): Promise<void> {
    for (const at of [first, second, first, second])
      viewers.push(view(await begin(at, 'runs', { scenario, message: 'Pay.' })))
  }

  let acknowledged = 0
  /** Two exporters share each trace. Neither sends a span again once it is acknowledged. */
  async function exporter(side: number): Promise<number> {
    for (let trace = 1; ; trace++) {
      for (;;) {
        const response = await api('/v1/traces', modelCallSpan(trace, side)).catch(() => undefined)
        if (response?.ok) {
          expect(await response.json()).toEqual({})
          break
        }
        await setTimeout(100)
      }
      acknowledged++
      if (!isLoading) return trace
    }
  }
  async function letWork(): Promise<void> {
    const [paid, sent] = [bank.requests.length, acknowledged]
    await expect.poll(() => Math.min(bank.requests.length - paid, acknowledged - sent), SOON).toBeGreaterThan(6)
  }

  const exporters = Promise.all([exporter(0), exporter(1)])
  await startTurns()
  await letWork()
  // It dies while the bank holds a payment.
  await new Promise((resolve) => (onPayment = () => cluster.processes[0].kill().then(resolve)))
  onPayment = () => {}
  await letWork()
  await cluster.restart(0)
  for (const mode of ['fast', 'immediate']) {
    await startTurns()
    await letWork()
    await postgres.stop(mode)
    await postgres.start()
    await letWork()
  }
  isLoading = false
  const traces = await exporters
  await Promise.all(viewers)

  const calls: any[] = []
  const reasons: string[] = []
  for (const [id, events] of shown) {
    expect(await eventsOf(api, id)).toEqual(events)
    reasons.push(events.at(-1).reason)
    if (events.at(-1).reason !== 'answered') await begin(api, `runs/${id}/actions`, { action: { type: 'resume' } })
    const { stopReason, toolCalls } = await summaryOf(api, id)
    expect(stopReason).toBe('answered')
    calls.push(...toolCalls)
  }
  expect([reasons[0], reasons[2]]).toEqual(['interrupted', 'interrupted'])
  const paid = bank.requests.map(({ body }) => body.number)
  const numbersOf = (outcome: string) => calls.flatMap((call) => (call.outcome === outcome ? call.args.number : []))
  expect(paid).toHaveLength(new Set(paid).size)
  expect(paid).toEqual(expect.arrayContaining(numbersOf('ok')))
  expect([...numbersOf('ok'), ...numbersOf('unknown')]).toEqual(expect.arrayContaining(paid))

  async function traced() {
    const runs = (await answerOf(api('runs?limit=1000'))).runs.filter(({ source }: any) => source === 'otlp')
    return [runs.length, runs.reduce((sum: number, run: any) => sum + run.modelCalls, 0)]
  }
  await expect.poll(traced, SOON).toEqual([Math.max(...traces), traces[0] + traces[1]])
})
