import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../base/input-error'
import { LEASE_MS, newId } from '../../engine/lease'
import type { StepStore } from '../../store/step-store'
import type { Hold, HoldDetail, ProxyBreakpoints, Release } from '../../trace/hold'
import type { HeldClient } from './held-client'

const POLL_MS = 50
const RENEW_EVERY_MS = 2000
const ENDED_MS = 3_600_000

export interface SessionOptions {
  store: StepStore
  title: string
  breakpoints: ProxyBreakpoints
  onHold: (hold: Hold) => void
  onProblem: (message: string) => void
}

export type Session = Awaited<ReturnType<typeof openSession>>

/** The proxy's side of stepping. It lists its holds in the store, and reads there what people decide. */
export async function openSession({ store, title, breakpoints, onHold, onProblem }: SessionOptions) {
  const id = newId()
  const tools = new Set<string>()
  const closer = new AbortController()
  const told = new Set<string>()
  function report(error: unknown): undefined {
    const message = `Held exchanges cannot be shown just now. ${messageOf(error)}`
    if (!told.has(message) && !closer.signal.aborted) onProblem(message)
    told.add(message)
  }
  let run: string | undefined
  function renew(): Promise<void> {
    const hasEnded = closer.signal.aborted
    const until = store.now() + (hasEnded ? ENDED_MS : LEASE_MS)
    return store.putSession({ id, title, tools: [...tools], breakpoints, run, hasEnded }, until)
  }
  await renew()
  const lease = setInterval(() => void renew().catch(report), RENEW_EVERY_MS).unref()

  async function decisions() {
    const read = await store.decisions(id).catch(report)
    breakpoints = read?.breakpoints ?? breakpoints
    return { breakpoints, releases: read?.releases }
  }

  /** Resolves once a person has released it and its client is there. Rejects if the client has left for good. */
  async function hold(about: Omit<Hold, 'id' | 'isClientAway'>, detail: HoldDetail, client: HeldClient) {
    const held: Hold = { ...about, id: newId(), isClientAway: client.isAway }
    const signal = AbortSignal.any([client.signal, closer.signal])
    for (const { name } of detail.tools) tools.add(name)
    const list = () => Promise.all([renew(), store.putHold(id, held, detail)]).catch(report)
    client.isHeld = true
    try {
      await list()
      onHold(held)
      let release: Release | null | undefined
      while (!(release = (await decisions()).releases?.get(held.id))) {
        // It is missing if the session lapsed while this machine slept.
        if (release === undefined || held.isClientAway !== client.isAway) {
          held.isClientAway = client.isAway
          await list()
        }
        await delay(POLL_MS, undefined, { signal })
      }
      await client.whenPresent()
      return release
    } finally {
      client.isHeld = false
      if (!closer.signal.aborted) void store.removeHold(held.id).catch(report)
    }
  }

  return {
    id,
    hold,
    breakpoints: async () => (await decisions()).breakpoints,
    follow: (latest?: string) => void (run = latest ?? run),
    async end(lastRun?: string) {
      clearInterval(lease)
      closer.abort()
      run ??= lastRun
      await Promise.all([renew(), store.removeHolds(id)]).catch(report)
    },
  }
}
