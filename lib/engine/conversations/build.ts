import { setTimeout as delay } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { runOfTraces } from '../../import/assembler/run-of'
import { newCounter } from '../../import/build/counter'
import { newShared, type Shared } from '../../import/build/thread'
import { reading } from '../../import/unreadable-error'
import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { environmentKeys } from '../access'
import type { Engine } from '../engine'
import { accessToken, ingestToken } from '../home'
import { logFailure } from '../log-failure'
import { countCallsOnce } from '../runs/repeated-calls'
import { queueGrownRun } from '../runs/put-run'
import { slicesOf } from '../../base/slices-of'
import { loadConversation, type Loaded } from './load'

const BUILT_TOGETHER = 100
const SHORTEST_REST_MS = 500
/** A rest is this many times as long as the work before it, so long runs take at most a fifth of the server's time. */
const REST_FACTOR = 4
/** A rest ends early once nothing has arrived for this long. */
const QUIET_MS = 500

interface Builder {
  oneAtATime: LimitFunction
  isCatchingUp: boolean
  lastArrival: number
}

const builders = new WeakMap<Engine, Builder>()
function builderOf(engine: Engine): Builder {
  const builder = builders.get(engine) ?? { oneAtATime: pLimit(1), isCatchingUp: false, lastArrival: 0 }
  builders.set(engine, builder)
  return builder
}

export const secretsOfSenders = ({ pool }: Engine): string[] => [
  accessToken(),
  ingestToken(),
  ...environmentKeys(),
  ...pool.secretValues(),
]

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

async function build(engine: Engine, ids: readonly string[]): Promise<string[]> {
  const { store } = engine
  const common = newShared('', secretsOfSenders(engine))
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
    const stored = run && (await queueGrownRun(engine, run)).stored
    // Awaited below. Until then a failure must not count as unhandled.
    stored?.catch(() => {})
    storing.push(stored)
    built.push(conversation)
  }
  await Promise.all(storing)
  await markBuilt(engine, built)
  await countCallsOnce(engine)
  return problems
}

/** Brings these conversations' runs up to date, after any build that is under way. Resolves to why some gave no run. */
export const buildRuns = (engine: Engine, ids: readonly string[]): Promise<string[]> =>
  builderOf(engine).oneAtATime(() => build(engine, ids))

async function catchUp(engine: Engine, builder: Builder, restMs: number): Promise<void> {
  const { store, closing: signal } = engine
  // One that fails for a reason of ours is left until more spans come, or the server starts again.
  const failed = new Set<string>()
  const waiting = async () => (await store.conversations.unbuilt()).filter((id) => !failed.has(id))
  while ((await waiting()).length > 0) {
    const restEnd = performance.now() + restMs
    const left = () => Math.min(restEnd, builder.lastArrival + QUIET_MS) - performance.now()
    while (left() > 0) await delay(left(), undefined, { signal, ref: false })
    const start = performance.now()
    for await (const ids of slicesOf(await waiting(), BUILT_TOGETHER)) {
      const problems = await buildRuns(engine, ids).catch((error: unknown) => {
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
export function buildSoon(engine: Engine, restMs = SHORTEST_REST_MS): void {
  const builder = builderOf(engine)
  builder.lastArrival = performance.now()
  if (builder.isCatchingUp) return
  builder.isCatchingUp = true
  void catchUp(engine, builder, restMs)
    .catch((error: unknown) => engine.closing.aborted || logFailure(error))
    .finally(() => (builder.isCatchingUp = false))
}
