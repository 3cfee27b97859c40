import { gzipSync } from 'node:zlib'
import { expect, test, vi } from 'vitest'
import { enrol } from '../../engine/team/enrol'
import { sampleRun } from '../../engine/runs/sample-run.test-support'
import { readTrace } from '../../import/read-trace'
import { genAiSpans, otlpOf } from '../../import/samples.test-support'
import { dispatch } from '../dispatch'
import { closeEngine, sharedEngine } from '../shared-engine'
import { sharedTeam } from '../team/shared-team'
import { useTeamServer, withToken } from '../team/team.test-support'

useTeamServer({ TURNSCOPE_OIDC_CLIENT_SECRET: 'the "server’s" own' })

let count = 0
const newId = () => String(++count).padStart(12, '0')
const team = (project) => Promise.all(['Ada', 'Ben'].map((name) => withToken(name, 'member', project)))
const runsOf = async (client) => (await client.ask('GET /api/runs')).runs

function post({ token }, path, body, type = 'application/json') {
  const headers = { host: '127.0.0.1', authorization: `Bearer ${token}`, 'content-type': type }
  return dispatch(new Request(`http://127.0.0.1${path}`, { method: 'POST', body, headers }))
}

async function upload(client, what, ...lines) {
  const body = gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  return (await post(client, `/api/remote/${what}`, body, 'application/gzip')).json()
}

const whole = (id, { events }, more = {}) => ({
  id,
  from: 0,
  events,
  requestLines: [],
  replaces: [],
  running: false,
  ofExperiment: false,
  ...more,
})

test('a sent run is its sender’s, and takes the place of no run that they did not send', async () => {
  const [ada, ben] = await team('runs')
  const { scenario } = (await ada.ask('GET /api/scenarios')).scenarios.find(({ id }) => id === 'trip-cost')
  const made = await ada.ask('POST /api/runs', { scenario, message: scenario.samples[0] })
  await (await ada.raw(`GET /api/runs/${made.id}/events`)).text()
  const [sent, other] = [newId(), await sampleRun({ message: 'Overwritten.' })]
  expect(await upload(ada, 'runs', whole(sent, await sampleRun()))).toEqual({ resend: [], refused: [] })
  const before = await runsOf(ada)
  expect(before.map(({ owner }) => owner)).toEqual([ada.person, ada.person])

  const why = 'A run that you did not send has its id.'
  expect((await upload(ada, 'runs', whole(made.id, other))).refused).toEqual([{ id: made.id, why }])
  expect((await upload(ben, 'runs', whole(sent, other))).refused).toEqual([{ id: sent, why }])
  await upload(ben, 'runs', whole(newId(), other, { replaces: [sent, made.id] }))
  const [run] = (await readTrace([Buffer.from(JSON.stringify(otlpOf(genAiSpans)))])).runs
  for (const claim of [{ id: made.id }, { formerIds: [sent] }]) {
    const { error } = await upload(ben, 'imports', { type: 'run', format: 'otlp', run: { ...run, ...claim } })
    expect(error).toContain('is not an imported trace')
  }
  expect((await runsOf(ada)).filter(({ owner }) => owner !== ben.person)).toEqual(before)
})

test('a session does not remove a teammate’s trace by naming it', async () => {
  const [ada, ben] = await team('traces')
  const [run] = (await readTrace([Buffer.from(JSON.stringify(otlpOf(genAiSpans)))])).runs
  const send = (client, claim) =>
    upload(
      client,
      'imports',
      { type: 'run', format: 'otlp', run: { ...run, ...claim } },
      { type: 'end', format: 'otlp', notes: [] },
    )
  const [{ id: hers }] = (await send(ada, { id: 't_ada' })).runs
  const file = (id) => ({
    id,
    run: id === 'ada' ? hers : `t_${id}`,
    revision: '1',
    size: [0, 0],
    spawns: [],
    notes: [],
    threads: [],
  })
  const [first] = run.events
  const events = run.events.with(0, { ...first, imported: { ...first.imported, files: [file('lead'), file('ada')] } })
  for (const claim of [
    { id: 't_lead', events },
    { id: hers, revision: 'other' },
    { id: 't_next', formerIds: [hers] },
  ])
    expect((await send(ben, claim)).runs).toHaveLength(1)
  expect((await runsOf(ada)).filter(({ owner }) => owner === ada.person)).toMatchObject([{ id: hers }])
})

test('a run that is not whole is refused, and the others of its upload are stored', async () => {
  const [ada] = await team('damage')
  const { events } = await sampleRun({ calls: [{}] })
  const bad = [
    whole(newId(), { events: events.toSpliced(2, 1) }),
    whole(newId(), { events: events.slice(0, -1) }),
    whole(newId(), { events: events.with(1, { ...events[1], content: 7 }) }),
    whole(newId(), { events }, { owner: 'someone' }),
  ]
  const { refused } = await upload(ada, 'runs', ...bad, whole(newId(), { events }))
  expect(refused.map(({ why }) => why)).toEqual(
    ['out of order', 'has not stopped', 'events[1].content', '"owner"'].map((part) => expect.stringContaining(part)),
  )
  expect((await upload(ada, 'imports', { type: 'traces', format: 'otlp', lines: ['{"record":{}}'] })).error).toContain(
    'A span is not valid',
  )
  expect((await post(ada, '/api/remote/runs', 'not gzip')).status).toBe(400)
  expect(await runsOf(ada)).toHaveLength(1)
})

test('a sent run loses the secrets that only the server knows', async () => {
  const [ada] = await team('secrets')
  await upload(ada, 'runs', whole(newId(), await sampleRun({ message: 'It is the "server’s" own.' })))
  expect(await runsOf(ada)).toMatchObject([{ title: 'It is [removed: configured key].' }])
})

test('an approval that was given elsewhere is its sender’s word', async () => {
  const [ada, ben] = await team('approvals')
  const { events } = await sampleRun({ calls: [{}] })
  const at = events.findIndex(({ type }) => type === 'call-started')
  const approved = events
    .toSpliced(at, 0, { type: 'call-decided', at: 0, call: events[at].call, approved: true, by: 'Ada via browser' })
    .map((event, seq) => ({ ...event, seq }))
  await upload(ben, 'runs', whole(newId(), { events: approved }))
  await post(ben, '/api/imports', JSON.stringify({ format: 'turnscope-run', version: 1, id: 'file', events: approved }))
  const runs = await runsOf(ada)
  const decided = await Promise.all(runs.map(({ id }) => ada.ask(`GET /api/runs/${id}/events/${at}`)))
  expect(decided.map(({ by }) => by)).toEqual(['Ben reports: Ada via browser', 'Ben reports: Ada via browser'])
})

test('an experiment is changed only by its sender, takes each attempt once, and can be cancelled by a teammate', async () => {
  const [ada, ben] = await team('experiments')
  const spec = {
    name: 'Orders',
    design: { command: ['agent'], tasks: ['Is 7 late?'], variants: ['full'] },
    variants: [{ name: 'full', model: null, setupTokens: 0 }],
    judge: null,
  }
  const failure = { kind: 'network', message: 'No route.', retryable: true }
  const attempt = { variant: 0, case: 0, repeat: 0, cost: { tokens: 10, costUsd: 1 }, failure }
  const update = { sender: 'laptop', head: { createdAt: 1, limit: {}, stop: null }, spec, from: 0, attempts: [attempt] }
  const id = newId()
  const route = `PUT /api/remote/experiments/${id}`
  await ada.ask(route, update)
  expect(await ada.ask(route, update)).toEqual({ cancelled: false })
  expect(await ben.status(route, update)).toBe(400)
  expect(await ada.status(route, { ...update, sender: 'desktop' })).toBe(409)
  expect(await ada.status(route, { ...update, attempts: [{ ...attempt, variant: 99 }] })).toBe(400)
  expect(await ben.ask(`GET /api/experiments/${id}`)).toMatchObject({
    sentBy: { name: 'Ada' },
    stop: null,
    trials: [attempt],
  })
  await ben.ask(`POST /api/experiments/${id}/cancel`)
  expect(await ada.ask(route, { ...update, spec: undefined })).toEqual({ cancelled: true })
  await ada.ask(route, { ...update, spec: undefined, head: { ...update.head, stop: { reason: 'cancelled' } } })
  const admin = await withToken('Root', 'admin', 'experiments')
  await expect(admin.ask(`POST /api/experiments/${id}/resume`, {})).rejects.toThrow('ran on Ada’s machine')
})

test('an ingest token adds spans and recordings to its project, and reads nothing', async () => {
  const [[ada], [elsewhere]] = [await team('production'), await team('elsewhere')]
  const service = await enrol(await sharedTeam(), {
    name: 'Service',
    role: 'member',
    project: 'production',
    ingest: true,
  })
  expect((await post(service, '/v1/traces', JSON.stringify(otlpOf(genAiSpans)))).status).toBe(200)
  await upload(service, 'runs', whole(newId(), await sampleRun()))
  const headers = { authorization: `Bearer ${service.token}` }
  expect(await ada.status('GET /api/remote', undefined, headers)).toBe(200)
  expect(await ada.status('GET /api/runs', undefined, headers)).toBe(401)
  expect(await ada.status('POST /api/remote/heads', { ids: [] }, headers)).toBe(401)
  expect((await runsOf(ada)).map(({ owner }) => owner)).toEqual([service.person, service.person])
  expect(await runsOf(elsewhere)).toEqual([])
})

test('spans that were stored and not built become their sender’s run when the project is next opened', async () => {
  const [ada] = await team('restart')
  const { store } = await sharedEngine(ada.project)
  const put = vi.spyOn(store, 'put').mockRejectedValue(new Error('The process ends here.'))
  expect((await post(ada, '/v1/traces', JSON.stringify(otlpOf(genAiSpans)))).status).toBe(200)
  expect(await runsOf(ada)).toEqual([])
  await closeEngine(ada.project)
  put.mockRestore()
  await expect.poll(() => runsOf(ada), { timeout: 30_000 }).toMatchObject([{ owner: ada.person }])
})
