import { setTimeout as delay } from 'node:timers/promises'
import { runOfTraces } from '../../import/assembler/assemble'
import { newCounter } from '../../import/build/counter'
import { newShared, type Shared } from '../../import/build/thread'
import { reading } from '../../import/unreadable-error'
import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import type { Engine, RequestContext } from '../engine'
import { logFailure } from '../log-failure'
import { countCallsOnce } from '../runs/repeated-calls'
import { queueGrownRun } from '../runs/put-run'
import { loadConversation, type Loaded } from './load'
import { pause } from '../../base/pause'
import { chunksOf } from '../../base/chunks-of'

const BUILT_TOGETHER = 100
const SHORTEST_REST_MS = 500
/** A rest is this many times as long as the work before it, so long runs take at most a fifth of the server's time. */
const REST_FACTOR = 4
/** A rest ends early once nothing has arrived for this long. */
const QUIET_MS = 500

export function runOfConversation({ id, source, traces, dropped }: Loaded, shared: Shared) {
  const notes = dropped
    ? [`Not taken: ${plural(dropped, 'span')}. The sender was told why, and their calls are not billed.`]
    : []
  return runOfTraces([...traces.values()], { ...shared, source }, { id, notes })
}

/** A run that the person deleted while it was being built stays deleted. */
export async function markBuilt({ store }: Engine, built: Pick<Loaded, 'id' | 'version'>[]): Promise<void> {
  const deleted = built.length > 0 ? await store.conversations.markBuilt(built) : []
  if (deleted.length > 0) await store.deleteRuns(deleted)
}

/** A message's tokens are counted once, however often its run is built. */
const knownTokens = new WeakMap<object, number>()

async function build(context: RequestContext, ids: readonly string[]): Promise<string[]> {
  const { store } = context
  const common = newShared('', context.redactor.keys())
  const [built, problems]: [Loaded[], string[]] = [[], []]
  const storing: unknown[] = []
  for (const id of ids) {
    const head = await store.conversations.head(id)
    const conversation = head?.built === head?.version ? undefined : await loadConversation(store, id)
    if (!conversation) continue
    const shared = { ...common, count: newCounter(knownTokens) }
    const run = await reading('the trace', () => runOfConversation(conversation, shared)).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error
      problems.push(error.message)
    })
    const stored = run && (await queueGrownRun(context, { ...run, owner: conversation.owner })).stored
    // Awaited below. Until then a failure must not count as unhandled.
    stored?.catch(() => {})
    storing.push(stored)
    built.push(conversation)
  }
  await Promise.all(storing)
  await markBuilt(context, built)
  await countCallsOnce(context)
  return problems
}

/** Brings these conversations' runs up to date, after any build that is under way. Resolves to why some gave no run. */
export const buildRuns = (context: RequestContext, ids: readonly string[]): Promise<string[]> =>
  context.queues.build(() => build(context, ids))

async function buildChanged(context: RequestContext, restMs: number): Promise<void> {
  const { store, ingest, closing: signal } = context
  // One that fails for a reason of ours is left until more spans come, or the server starts again.
  const failed = new Set<string>()
  const waiting = async () => (await store.conversations.unbuilt()).filter((id) => !failed.has(id))
  while ((await waiting()).length > 0) {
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
