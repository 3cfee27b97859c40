import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { startServer } from '../../e2e/support/server'
import { outsideUses } from '../../lib/tools/outside-uses'
import { Scenario } from '../../lib/scenario/scenario'
import { root } from '../../scripts/run.js'
import type { Task } from './task'

/** Everything is at its default but the caps, which would end a long run early. */
const scenarioOf = ({ url, model, system, tool }: Task) => ({
  system,
  model: { provider: 'openai-chat', id: model, baseUrl: url },
  tools: [{ ...tool, answer: { kind: 'http', url: `${url}/pages` } }],
  caps: { iterations: 'none', tokens: 'none', costUsd: 'none', seconds: 'none' },
})

/** The built product, as `npx turnscope` starts it. */
export async function startTurnscope(home?: string, { nodeOptions = '', watchDelays = false } = {}) {
  const listener = createServer().listen(0, '127.0.0.1')
  await once(listener, 'listening')
  const probed = once(listener, 'connection').finally(() => listener.close())
  const env = {
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} ${nodeOptions} --import=${pathToFileURL(join(root, 'bench/support/probe.js'))}`,
    BENCH_PROBE_DELAYS: watchDelays ? '1' : '',
    BENCH_PROBE_PORT: String((listener.address() as AddressInfo).port),
  }
  const server = await startServer({ home, env })
  const [probe] = await probed

  async function request(path: string, init?: RequestInit): Promise<Response> {
    // A kept connection can time out just as a busy server gets to it.
    const headers = { authorization: `Bearer ${server.token}`, connection: 'close' }
    const response = await fetch(`${server.url}/api/${path}`, { ...init, headers })
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`)
    return response
  }
  const api = async (path: string, body?: object, method = 'POST') =>
    (await request(path, body && { method, body: JSON.stringify(body) })).json()

  async function begin(task: Task, change?: object): Promise<string> {
    const scenario = { ...scenarioOf(task), ...change }
    const access = { agreed: outsideUses(Scenario.parse(scenario)) }
    return (await api('runs', { scenario, message: task.message, access })).id
  }

  async function ended(id: string, { pages }: Task): Promise<string> {
    for (;;) {
      // Seldom, since answering counts towards the server's processor time.
      await setTimeout(1000)
      const [listing] = (await api('runs?limit=1')).runs
      if (listing.id === id && listing.stopReason === 'answered' && listing.toolCalls === pages) return id
      if (listing.id !== id || listing.status !== 'running')
        throw new Error(`The run failed: ${JSON.stringify(listing)}`)
    }
  }

  return {
    ...server,
    request,
    api,
    begin,
    ended,
    /** Resolves to the run's id once it has answered. */
    run: async (task: Task, change?: object) => ended(await begin(task, change), task),
    async usage(): Promise<Record<'cpuMs' | 'bytes' | 'peakBytes' | 'blockedMs', number>> {
      probe.write('?')
      return JSON.parse(String((await once(probe, 'data'))[0]))
    },
  }
}

export type Turnscope = Awaited<ReturnType<typeof startTurnscope>>
