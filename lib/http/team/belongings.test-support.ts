import { vi } from 'vitest'
import { SAMPLE_DESIGN } from '../../experiments/compare/sample'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { hangingTurn, secretOf } from './browser.test-support'

export const TRIP = BUILTIN_SCENARIOS.get('trip-cost')

export const linesOf = async (client, id) =>
  (await (await client.raw(`GET /api/runs/${id}/events`)).text()).trim().split('\n').map(JSON.parse)

/** Starts a run, and gives its id once its turn has stopped or paused. */
export async function ran(
  client,
  body = { scenario: 'trip-cost', message: TRIP.samples[0] },
  route = 'POST /api/runs',
) {
  const { id } = await client.ask(route, body)
  await linesOf(client, id)
  return id
}

export const ended = (client, id) =>
  vi.waitUntil(async () => (await client.ask(`GET /api/experiments/${id}`)).stop, { timeout: 30_000, interval: 20 })

export async function tried(client, body) {
  const { id } = await client.ask('POST /api/experiments', body)
  await ended(client, id)
  return id
}

export const comparisonNamed = (name) => ({
  kind: 'compare',
  request: {
    experiment: {
      ...SAMPLE_DESIGN,
      name,
      scenario: TRIP,
      variants: SAMPLE_DESIGN.variants.slice(0, 2),
      tasks: [{ message: TRIP.samples[0], expect: { number: 460 } }],
      reserve: undefined,
      repeats: 1,
    },
  },
})

export const trialNamed = (name) => ({
  kind: 'selection',
  request: { scenario: { ...TRIP, name }, cases: [{ prompt: TRIP.samples[0], tool: 'none' }] },
})

/** Has someone make one of everything that is a person's own, each holding `text`. Gives the ids. */
export async function makeBelongings(client, text) {
  const turn = { scenario: { ...TRIP, name: text }, message: TRIP.samples[0] }
  const [run, spareRun] = [await ran(client, turn), await ran(client, { ...turn, message: text })]
  await ran(client, { message: text }, `POST /api/runs/${run}/turns`)
  const events = await linesOf(client, run)
  const seqOf = (type) => events.find((event) => event.type === type).seq
  await ran(client, { step: seqOf('model-started') }, `POST /api/runs/${run}/forks`)
  await client.ask('POST /api/runs/mark', { runs: { ids: [run] }, mark: { verdict: 'bad', note: text } })
  const hanging = await hangingTurn(client)
  const live = await client.ask('POST /api/runs', { ...hanging, scenario: { ...hanging.scenario, name: text } })
  for (const kind of ['scenario-draft', 'cases', 'consent', 'progress', 'choice'])
    await client.ask(`PUT /api/documents/${kind}/course`, { body: { text }, version: 0 })
  const share = await client.ask('POST /api/shares', { kind: 'run', target: run })
  return {
    run,
    spareRun,
    live: live.id,
    paused: await ran(client, { ...turn, debug: { step: true } }),
    asked: seqOf('model-started'),
    observed: seqOf('call-observed'),
    comparison: await tried(client, comparisonNamed(text)),
    trial: await tried(client, trialNamed(text)),
    share: share.id,
    secret: secretOf(share),
  }
}

/** All that someone sees of their belongings, but for the events of the run that is under way. */
export async function stateOf(client, { run, paused, comparison, trial }) {
  const routes = [
    ...[run, paused].map((id) => `/api/runs/${id}/export`),
    ...[comparison, trial].map((id) => `/api/experiments/${id}`),
    '/api/documents',
    '/api/scenarios',
    '/api/shares',
  ]
  const { runs } = await client.ask(`GET /api/runs?experiments=include&owner=${client.person}`)
  return {
    runs: runs.map((listed) => (listed.status === 'running' ? listed.id : listed)),
    answers: await Promise.all(routes.map((path) => client.ask(`GET ${path}`))),
  }
}
