import { ApiError, callRaw } from '@/components/api/call'
import { batchesOf } from '@/components/api/read-lines'
import { whenDone } from '@/components/ui/in-slices'
import { adoptRun } from '@/components/state/scenario/run-scenario'
import { messageOf } from '@/lib/base/input-error'
import type { TailLine } from '@/lib/engine/runs/tail-run'
import { createPacer } from './pace'
import type { RunStore } from './run-store'

/** An idle run is polled this often for other tabs' changes. It holds no connection, since a browser allows few. */
const REST_MS = 1500
/** An imported run may be a session that is still being written. */
const IMPORTED_REST_MS = 200

interface FollowOptions {
  step?: string
  paced?: boolean
  /** Whether the run's set-up becomes the current scenario. */
  adopt?: boolean
}

export type Follower = ReturnType<typeof createFollower>

/** Keeps a store in step with a run on the server. */
export function createFollower(store: RunStore) {
  const { pace, takeWaiting } = createPacer(store.showLines)
  let isClosed = false
  let current: { stop: () => void; wake: () => void; paced: boolean } | undefined

  /** Reads again at once, after a request that adds events. `paced` shows them one step at a time. */
  function expectEvents(paced: boolean): void {
    if (!current) return
    current.paced = paced
    if (!paced) store.showLines(takeWaiting())
    current.wake()
  }

  function stopFollowing(): void {
    current?.stop()
    current = undefined
    takeWaiting()
    store.reset()
  }

  /** Shows a run and keeps up with it. After any break it asks again from the next sequence number, and so misses nothing. */
  function followRun(id: string, { step, paced = false, adopt = true }: FollowOptions): void {
    stopFollowing()
    store.reset(id, step)
    const controller = new AbortController()
    const { signal } = controller
    const following = { stop: () => controller.abort(), wake: () => {}, paced }
    current = following
    let received = 0
    let revision: string | null = null
    let repriced: string | null = null

    async function read(): Promise<void> {
      const response = await callRaw('GET /api/runs/{id}/events', { params: { id }, query: { from: received } }, signal)
      const stored = Number(response.headers.get('turnscope-events'))
      // An imported run is rebuilt whole when more of it arrives.
      const isRebuilt = revision !== response.headers.get('turnscope-revision')
      const lacksCosts = store.getState().whole?.main.turns.some(({ spent }) => spent.incomplete)
      if (received > 0 && (isRebuilt || (lacksCosts && repriced !== response.headers.get('turnscope-repriced')))) {
        received = 0
        following.paced = false
        takeWaiting()
        await response.body?.cancel()
        return read()
      }
      revision = response.headers.get('turnscope-revision')
      repriced = response.headers.get('turnscope-repriced')
      let backlog: TailLine[] = []
      const isLive = response.headers.get('turnscope-live') === 'true'
      store.setState({ trouble: undefined, draft: undefined })
      store.showLive(isLive)
      for await (const lines of batchesOf(response)) {
        if (signal.aborted) return
        // What was stored already is shown in one go, and counts as received only then.
        for (const line of lines) backlog.push(line)
        const next = (backlog.findLast((line) => line.type !== 'draft')?.seq ?? received - 1) + 1
        if (next < stored) continue
        // The events that a fork copied are shown at once, and only the new ones are paced.
        const known = following.paced ? backlog.findLastIndex((line) => line.type === 'run-forked') + 1 : backlog.length
        const isReread = received === 0 && store.getState().whole !== undefined
        const shown = backlog.slice(0, known)
        if (received > 0 || known === 0) store.showLines(shown)
        else {
          const prepared = await whenDone(store.prepare(shown), signal)
          if (signal.aborted) return
          store.showWhole(prepared)
        }
        store.showLive(isLive)
        if (following.paced) pace(backlog.slice(known))
        // Pacing may have been turned off while the run was prepared.
        else if (known < backlog.length) store.showLines(backlog.slice(known))
        const { whole } = store.getState()
        if (received === 0 && !isReread && whole) {
          const { scenario } = whole.main.setup
          // The Setup panel connects to its scenario's servers, and opening a run from a file must start nothing.
          const wouldConnect = Boolean(revision) && Object.keys(scenario.servers).length > 0
          if (adopt && !whole.imported && !wouldConnect) adoptRun(id, scenario)
          if (!following.paced) store.selectOpeningStep()
        }
        received = next
        backlog = []
      }
    }

    async function follow(): Promise<void> {
      while (!signal.aborted) {
        const woken = new Promise<void>((resolve) => (following.wake = resolve))
        try {
          await read()
        } catch (error) {
          if (signal.aborted) return
          const status = error instanceof ApiError ? error.status : 0
          const final = status >= 400 && status < 500 && status !== 429
          const message = status ? messageOf(error) : 'The connection to Turnscope was lost. Reconnecting…'
          store.setState({ trouble: { message, final } })
          if (final) return
        }
        if (isClosed) return
        const restMs = revision && !store.getState().trouble ? IMPORTED_REST_MS : REST_MS
        await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, restMs))])
      }
    }
    void follow()
  }

  /** For the view's effect. A run whose start is answered after the view has closed is read once and not followed. */
  function mount(): () => void {
    isClosed = false
    return () => {
      isClosed = true
      stopFollowing()
    }
  }

  return { mount, followRun, stopFollowing, expectEvents }
}
