import { setTimeout as delay } from 'node:timers/promises'
import { pause } from '../../base/pause'
import { chunksOf } from '../../base/chunks-of'
import { DAY_MS } from '../../base/utc-day'
import type { Store } from '../../store/store'
import type { RunFilter } from '../../trace/listing/run-filter'
import type { Engine } from '../engine'
import { logFailure } from '../log-failure'
import { countCallsOnce } from '../runs/repeated-calls'
import { headOf, unlessGone } from '../runs/runs'
import { Retention } from './project-schemas'
import { endShares } from './shares'

const KIND = 'retention'
const SWEEP_EVERY_MS = 3_600_000
/** Each deletion also rewrites the search index, so it takes many runs. */
const RUNS_PER_DELETION = 10_000

/** The setting is the project's own document, which no person's view of the store shows. */
const projectStore = ({ storage, project }: Engine) => storage.project(project)

export async function retentionOf(engine: Engine): Promise<Retention> {
  const [document] = await (await projectStore(engine)).documents.ofKind(KIND)
  return Retention.parse(document?.body ?? { days: null })
}

export async function setRetention(engine: Engine, body: Retention): Promise<void> {
  await (await projectStore(engine)).documents.put({ kind: KIND, id: '', body })
}

const startedBefore = (time: number): RunFilter => ({ to: new Date(time).toISOString(), experiments: 'include' })

/** About how many runs a sweep would delete now. */
export async function countExpired(store: Store, days: number, now = Date.now()): Promise<number> {
  const old = startedBefore(now - days * DAY_MS)
  return (await store.count(old)) - (await store.count({ ...old, since: old.to }))
}

/** How many events each has, of those that are not running and in which nothing has happened since `time`. */
async function idleSince(engine: Engine, ids: readonly string[], time: number): Promise<Map<string, number>> {
  const idle = new Map<string, number>()
  for (const id of ids) {
    await pause()
    if (engine.closing.aborted) return new Map()
    const head = await headOf(engine, id).catch(unlessGone)
    if (head?.leaseUntil !== null) continue
    const [last] = await engine.store.events(id, head.eventCount - 1, 1)
    if ((last?.at ?? 0) < time) idle.set(id, head.eventCount)
  }
  return idle
}

/**
 * Deletes the runs whose last step is older than the project keeps them, and resolves to how many. Any number of
 * processes may do so at once. A run that someone continues meanwhile is spared, and a changed setting ends the sweep.
 */
export async function sweepRuns(engine: Engine, now = Date.now()): Promise<number> {
  const { store } = engine
  const { days } = await retentionOf(engine)
  if (days === null) return 0
  const cutoff = now - days * DAY_MS
  let deleted = 0
  for (const some of chunksOf(await store.ids(startedBefore(cutoff)), RUNS_PER_DELETION)) {
    const idle = await idleSince(engine, some, cutoff)
    if (engine.closing.aborted || (await retentionOf(engine)).days !== days) break
    const ids = [...idle.keys()]
    deleted += await store.deleteRuns(ids, idle)
    const spared = await store.ownersOf(ids)
    await endShares(
      engine,
      'run',
      ids.filter((id) => !spared.has(id)),
    )
  }
  if (deleted > 0) await countCallsOnce(engine)
  return deleted
}

/** Sweeps now and then every hour, until the engine closes. */
export async function keepSweeping(engine: Engine): Promise<void> {
  while (!engine.closing.aborted) {
    await sweepRuns(engine).catch((error: unknown) => engine.closing.aborted || logFailure(error))
    await delay(SWEEP_EVERY_MS, undefined, { signal: engine.closing, ref: false }).catch(() => {})
  }
}
