import { createReadStream, rmSync } from 'node:fs'
import { join } from 'node:path'
import { temporaryFolder } from '../../e2e/support/server'
import { LOADS, requestsOf } from '../support/otlp-loads'
import { atMost, figure, type Row } from '../support/table'
import { FILES, SCREENSHOTS, writeTrace } from '../support/trace-files'
import { startTurnscope, type Turnscope } from '../support/turnscope'

const LIMIT_MS = 250

const scripted = (rules: object[]) => ({
  builtins: ['calculate'],
  caps: { iterations: 'none', tokens: 'none', costUsd: 'none', seconds: 'none' },
  script: [{ message: '.', rules }],
})
const sum = (n: number) => ({ tool: 'calculate', args: { expression: `${n} + 1` } })
const bill = (n: number) => `Bill ${n} was 1,840 for 2 people, paid on 2027-01-02 with a tip of ${n}.50. Add 1.`

async function drain(server: Turnscope, path: string, body?: object, method = 'POST'): Promise<void> {
  const response = await server.request(path, body && { method, body: JSON.stringify(body) })
  await response.body?.pipeTo(new WritableStream())
}

async function upload(server: Turnscope, path: string): Promise<string> {
  const init = { method: 'POST', body: createReadStream(path), duplex: 'half' }
  const { runs } = await (await server.request('imports', init as RequestInit)).json()
  rmSync(path)
  return runs[0].id
}

function written(file: typeof SCREENSHOTS, bytes: number): string {
  const path = join(temporaryFolder(), 'trace')
  writeTrace(path, file, bytes)
  return path
}

async function row(server: Turnscope, name: string, work: () => Promise<unknown>): Promise<Row> {
  await server.usage()
  const start = performance.now()
  await work()
  const took = `it takes ${figure((performance.now() - start) / 1000, 's')}`
  return atMost(`Server held up by ${name}`, (await server.usage()).blockedMs, LIMIT_MS, 'ms', took)
}

/** The longest that the server answers nobody else during heavy work. */
export async function* blocking(): AsyncGenerator<Row> {
  let server = await startTurnscope(undefined, { watchDelays: true })
  const turn = async (path: string, body: object) => {
    const { id } = await server.api(path, body)
    await drain(server, `runs/${id}/events?from=${'scenario' in body ? 0 : 1e9}`)
    return id
  }
  // The first turn loads the loop and the tokenizer.
  const grounded = scripted([
    { when: { calls: { calculate: 0 } }, call: [sum(1840)] },
    { say: 'It is 1,841, or 920.5 each.' },
  ])
  let id = await turn('runs', { scenario: grounded, message: bill(0) })
  for (let turns = 1; turns < 300; turns++) await turn(`runs/${id}/turns`, { message: bill(turns) })
  yield await row(server, 'a replay of 300 turns', () => drain(server, `runs/${id}/replay`, {}))
  const calls = [
    { when: { calls: { calculate: 0 } }, call: Array.from({ length: 2000 }, (_, n) => sum(n)) },
    { say: 'Done.' },
  ]
  yield await row(server, '2,000 parallel calls', () => turn('runs', { scenario: scripted(calls), message: 'Go.' }))

  const bodies = [...requestsOf(LOADS.large)].slice(-5)
  const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/x-protobuf' }
  yield await row(server, 'OTLP requests of 24 MB', async () => {
    for (const body of bodies) await (await fetch(`${server.url}/v1/traces`, { method: 'POST', headers, body })).text()
  })

  const session = written(FILES['Claude Code, one session'], 290e6)
  const works: Record<string, () => Promise<unknown>> = {
    import: async () => (id = await upload(server, session)),
    opening: () => drain(server, `runs/${id}/events`),
    summary: () => drain(server, `runs/${id}`),
    overview: () => drain(server, 'runs/overview'),
    search: () => drain(server, `runs/${id}/search?q=the`),
    'what-if': () => drain(server, `runs/${id}/what-if`, { policy: 'window:200' }),
    'run file': () => drain(server, `runs/${id}/export`),
    CSV: () => drain(server, `runs/${id}/export?format=csv`),
    deletion: () => drain(server, 'runs', { ids: [id] }, 'DELETE'),
  }
  for (const [name, work] of Object.entries(works)) yield await row(server, `a 290 MB session: ${name}`, work)
  await server.stop()

  server = await startTurnscope(undefined, { nodeOptions: '--max-old-space-size=512', watchDelays: true })
  const screenshots = written(SCREENSHOTS, 2e9)
  yield await row(server, '2 GB of screenshots', () => upload(server, screenshots))
  yield atMost('Peak memory for those, with a heap of 512 MB', (await server.usage()).peakBytes / 1e6, 1000, 'MB')
  await server.stop()
}
