import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { script, startMockProvider } from '../../../e2e/support/mock-provider'
import { temporaryFolder } from '../../engine/runs/runs.test-support'
import { compareOnServer } from './remote-compare'
import { testServer } from './remote.test-support'

const AGENT = [process.execPath, join(import.meta.dirname, '../../../e2e/support/order-agent.js'), '{message}']

test('an experiment with a command runs here, is reported there, and goes on only here', async () => {
  const server = await testServer()
  const mock = await startMockProvider(
    script({ calls: [{ name: 'list_orders', args: {} }] }, { text: 'Order 7 is late.' }),
  )
  onTestFinished(() => mock.close())
  vi.stubEnv('OPENAI_BASE_URL', mock.env.OPENAI_BASE_URL)
  const flags = { command: AGENT, policy: ['full'], expect: ['late'], trust: true }
  const { json, status } = await compareOnServer(undefined, { ...flags, message: ['Is 7 late?'] })
  const path = `/api/experiments/${json.id}`
  expect(status).toBe(0)
  expect(server.said()).toContain(`${server.origin}/experiments?id=${json.id}`)
  const first = await server.api(`GET ${path}`)
  expect(first).toMatchObject({ stop: { reason: 'finished' }, trials: [{ result: { passed: true } }] })
  expect(await server.runs()).toEqual([])
  expect(await server.runs('experiments=only')).toMatchObject([
    { id: first.trials[0].result.run, costUsd: first.trials[0].cost.costUsd },
  ])
  expect((await server.api(`POST ${path}/resume`, {})).error).toContain('goes on only there')
  expect((await server.api(`POST ${path}/tasks`, { tasks: [{ message: 'Is 8 late?' }] })).error).toContain(
    'goes on only there',
  )

  vi.stubEnv('TURNSCOPE_HOME', temporaryFolder())
  await compareOnServer(undefined, { ...flags, message: ['Is 8 late?'], more: json.id })
  expect(await server.api(`GET ${path}`)).toMatchObject({ shape: { cases: 2 }, trials: [first.trials[0], { case: 1 }] })
  expect(mock.requests).toHaveLength(4)
})

test('an experiment takes the server’s scenarios and runs, and its report there is the one that was printed', async () => {
  const server = await testServer()
  const { scenario } = (await server.api('GET /api/scenarios')).scenarios.find(({ id }) => id === 'trip-cost')
  await server.api('PUT /api/scenarios/ours', { scenario })
  const { id } = await server.api('POST /api/runs', { scenario, message: scenario.samples[0] })
  await expect.poll(server.runs, { timeout: 30_000 }).toMatchObject([{ status: 'stopped' }])
  const out = join(server.home, 'report.json')
  const { json } = await compareOnServer('ours', { fromRun: [id], policy: ['full', 'head:5'], out: [out] })
  const { sentBy: _, ...there } = await server.api(`GET /api/experiments/${json.id}/export?format=json`)
  expect(there).toEqual(JSON.parse(readFileSync(out, 'utf8')))
  expect(await server.runs('experiments=only')).toHaveLength(2)
})
