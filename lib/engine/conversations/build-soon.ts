import { setTimeout as delay } from 'node:timers/promises'
import { chunksOf } from '../../base/chunks-of'
import { pause } from '../../base/pause'
import type { RequestContext } from '../engine'
import { logFailure } from '../log-failure'
import { buildRuns } from './build'
import { cacheOf } from './load'

const BUILT_TOGETHER = 100
const SHORTEST_REST_MS = 500
/** A rest is this many times as long as the work before it, so long runs take at most a fifth of the server's time. */
const REST_FACTOR = 4
/** A rest ends early once nothing has arrived for this long. */
const QUIET_MS = 500
/** A run is left to the process that took its spans for this long. After that, that process may have died. */
const ORPHANED_MS = 5000

async function dueHere({ store, storage }: RequestContext): Promise<string[]> {
  const isDue = (id: string, version: number) =>
    !storage.isShared || cacheOf(store).peek(id)?.version === version || version < store.now() - ORPHANED_MS
  return (await store.conversations.unbuilt()).flatMap(({ id, version }) => (isDue(id, version) ? id : []))
}

async function buildChanged(context: RequestContext, restMs: number): Promise<void> {
  const { ingest, closing: signal } = context
  // One that fails for a reason of ours is left until this is next called.
  const failed = new Set<string>()
  const waiting = async () => (await dueHere(context)).filter((id) => !failed.has(id))
  for (;;) {
    const { lastArrival } = ingest
    if ((await waiting()).length === 0 && lastArrival === ingest.lastArrival) return
    const restEnd = performance.now() + restMs
    const left = () => Math.min(restEnd, ingest.lastArrival + QUIET_MS) - performance.now()
    while (left() > 0) await delay(left(), undefined, { signal, ref: false })
    const start = performance.now()
    for (const ids of chunksOf(await waiting(), BUILT_TOGETHER)) {
      await pause()
      const problems = await buildRuns(context, ids).catch((error: unknown) => {
        signal.throwIfAborted()
        for (const id of ids) failed.add(id)
        logFailure(error)
        return []
      })
      for (const problem of problems) console.error(problem)
    }
    restMs = Math.max(SHORTEST_REST_MS, (performance.now() - start) * REST_FACTOR)
  }
}

/** Builds, in the background, the runs of all conversations that have changed, also those that a restart cut short. */
export function buildSoon(context: RequestContext, restMs = SHORTEST_REST_MS): void {
  const { ingest } = context
  ingest.lastArrival = performance.now()
  if (ingest.isBuilding) return
  ingest.isBuilding = true
  void buildChanged(context, restMs)
    .catch((error: unknown) => context.closing.aborted || logFailure(error))
    .finally(() => (ingest.isBuilding = false))
}
