import { setTimeout } from 'node:timers/promises'
import { type Dispatcher, fetch } from 'undici'
import { answerOf, startCluster } from '../../e2e/support/cluster'
import type { RunListing, RunPage } from '../../lib/trace/listing/listing'
import { bytesIn } from './footprint'
import { type Load, totalsOf } from './otlp-loads'
import { treeCpu } from './tree-cpu'
import { startTurnscope } from './turnscope'

/** A server that takes OTLP, started on an empty data folder. */
export interface Receiver {
  url: string
  headers: Record<string, string>
  /** Trusts its certificate. */
  dispatcher?: Dispatcher
  home: string
  cpuMs(): Promise<number>
  /** Whether a reader is now shown all of the load. */
  holds(load: Load): Promise<boolean>
  stop(): Promise<unknown>
}

async function listsAll(api: (path: string) => Promise<RunPage>, load: Load): Promise<boolean> {
  const runs: RunListing[] = []
  for (let before = ''; ;) {
    const page = await api(`runs?limit=1000${before}`)
    runs.push(...page.runs)
    if (!page.next) break
    before = `&before=${encodeURIComponent(page.next)}`
  }
  const totals = totalsOf(load)
  const addsUp = (key: 'modelCalls' | 'toolCalls') => runs.reduce((sum, run) => sum + run[key], 0) === totals[key]
  return runs.length === totals.runs && addsUp('modelCalls') && addsUp('toolCalls')
}

export async function turnscopeReceiver(): Promise<Receiver> {
  const server = await startTurnscope()
  const cpuMs = async () => (await server.usage()).cpuMs
  const holds = (load: Load) => listsAll(server.api, load)
  return { ...server, headers: { authorization: `Bearer ${server.token}` }, cpuMs, holds }
}

/** Two processes behind nginx. */
export async function clusterReceiver(database: string): Promise<Receiver> {
  const { url, admin, processes, stop } = await startCluster(database)
  return {
    ...admin,
    url,
    home: processes[0].home,
    cpuMs: async () => treeCpu(processes[0].pid) + treeCpu(processes[1].pid),
    holds: (load) => listsAll((path) => answerOf(admin.api(path)), load),
    stop,
  }
}

const POLL_MS = 250
const PATIENCE_MS = 600_000

/** As an exporter does, it tries again while the receiver says that it is busy. */
async function post({ url, headers, dispatcher }: Receiver, body: Uint8Array<ArrayBuffer>): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await setTimeout(1000)) {
    const response = await fetch(`${url}/v1/traces`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/x-protobuf', connection: 'close' },
      body,
      dispatcher,
    })
    const answer = await response.text()
    // An answer that took every span is empty.
    if (response.ok && !answer) return
    if (![429, 503].includes(response.status) || Date.now() > deadline)
      throw new Error(`Spans were refused, with status ${response.status}: ${answer}`)
  }
}

/** Sends each sender's requests, and stops the receiver once it shows them all. */
export async function costOfLoad(receiver: Receiver, load: Load, senders: Uint8Array<ArrayBuffer>[][]) {
  let figures
  try {
    const cpuBefore = await receiver.cpuMs()
    const start = performance.now()
    await Promise.all(
      senders.map(async (bodies) => {
        for (const body of bodies) await post(receiver, body)
      }),
    )
    const sent = performance.now()
    while (!(await receiver.holds(load))) {
      if (performance.now() - sent > PATIENCE_MS) throw new Error(`Not all of "${load.name}" was ever shown.`)
      await setTimeout(POLL_MS)
    }
    const lagMs = performance.now() - sent
    figures = { sendingMs: sent - start, lagMs, cpuMs: (await receiver.cpuMs()) - cpuBefore }
  } finally {
    await receiver.stop()
  }
  return { ...figures, bytes: bytesIn(receiver.home) }
}
