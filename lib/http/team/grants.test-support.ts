import { randomUUID } from 'node:crypto'
import { onTestFinished, vi } from 'vitest'
import { startMockProvider } from '../../../e2e/support/mock-provider'
import { textOf } from '../../base/content'
import { foldEvents } from '../../trace/fold'
import { withToken } from './team.test-support'

/** No key shape finds these, so only the gate can keep them in. */
export const PLANTED = {
  LENT_KEY: 'planted-lent-0451',
  PLANTED: 'planted-variable-0452',
  OPENAI_API_KEY: 'planted-0453',
}

/** A dollar buys a million tokens in, or 100,000 out. */
export const PRICE = { input: 1, output: 10 }

/** A new project with an admin and two members. */
export async function projectWith(grants = {}) {
  const project = randomUUID().slice(0, 8)
  const admin = await withToken('Root', 'admin', project)
  const [ada, bob] = [await withToken('Ada', 'member', project), await withToken('Bob', 'member', project)]
  const grant = async (grants) =>
    admin.ask('PUT /api/grants', { grants, version: (await admin.ask('GET /api/grants')).version })
  await grant(grants)
  return { admin, ada, bob, grant, project }
}

export async function lentMock(respond = (_?, __?): any => ({ text: 'Hello.' })) {
  const mock = await startMockProvider(respond)
  onTestFinished(mock.close)
  const model = { provider: 'compatible', id: 'class', baseUrl: mock.url }
  return { mock, model, lent: { ...model, keyVariable: 'LENT_KEY', price: PRICE } }
}

/** The run once it has stopped or paused. */
export const settled = (who, id) =>
  vi.waitUntil(
    async () => {
      const lines = (await (await who.raw(`GET /api/runs/${id}/events`)).text()).trim().split('\n')
      const run = foldEvents(lines.map((line) => JSON.parse(line)).filter((event) => 'type' in event && 'at' in event))
      const stopped = run.main.turns.at(-1)?.stopped
      const results = [...run.calls.values()].map((call) => textOf(call.attempts[0]?.ended?.result ?? []))
      return (stopped || run.paused) && { id, run, stopped, results, text: lines.join('\n') }
    },
    { timeout: 20_000, interval: 10 },
  )

export const turn = async (who, scenario, access?, message = 'Go.') =>
  settled(who, (await who.ask('POST /api/runs', { scenario, message, access })).id)

/** Sends a request, and agrees to what it is asked. Gives the answer, with those questions as `asked`. */
export async function agreeing(who, route, body, asked = []) {
  const answer = await (await who.raw(route, { ...body, access: { ...body.access, agreed: asked } })).json()
  if (answer.uses) return agreeing(who, route, body, [...asked, ...answer.uses])
  if (answer.error) throw new Error(answer.error)
  return { ...answer, asked }
}

export async function agreedTurn(who, scenario, access?) {
  const { id, asked } = await agreeing(who, 'POST /api/runs', { scenario, message: 'Go.', access })
  return { ...(await settled(who, id)), asked }
}

export const finished = (who, id) =>
  vi.waitUntil(
    async () => {
      const experiment = await who.ask(`GET /api/experiments/${id}`)
      return experiment.stop && experiment
    },
    { timeout: 20_000, interval: 10 },
  )

/** A scenario whose scripted model calls one tool, unasked. */
export const calling = (tool, rest, args = {}) => ({
  script: [{ message: '', rules: [{ when: { calls: { [tool]: 0 } }, call: [{ tool, args }] }, { say: 'Done.' }] }],
  checks: { approval: false },
  ...rest,
})

export const fetching = (url, headers = {}, args = {}) =>
  calling('get', { tools: [{ name: 'get', answer: { kind: 'http', url, headers } }], checks: { schema: false } }, args)
