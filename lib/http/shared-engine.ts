import { setTimeout as delay } from 'node:timers/promises'
import { isMainThread } from 'node:worker_threads'
import { type Engine, projectEngine, requestContext, type RequestContext } from '../engine/engine'
import { logFailure } from '../engine/log-failure'
import { refreshPrices } from '../engine/prices/load-prices'
import { accessToken, ingestToken, openHome } from '../engine/home'
import { followedAgents } from '../engine/imports/files/followed-agents'
import { isTeam } from '../engine/team/settings'
import { DEFAULT_PROJECT, type Storage } from '../store/storage'
import { keepFollowing } from './worker/following'

declare global {
  /** Global, because the development server loads modules again on every edit. */
  var turnscopeStorage: Promise<Storage> | undefined
  var turnscopeEngines: Map<string, Promise<Engine>> | undefined
}

const ADOPT_EVERY_MS = 5000
const MATCH_EVERY_MS = 30_000

/** By project. */
const engines = (globalThis.turnscopeEngines ??= new Map<string, Promise<Engine>>())

/** For traces that are sent live. Their sender holds one of our tokens, and may have recorded it. */
export function senderContext(engine: Engine, inherited = (): string[] => []): RequestContext {
  const tokens = isTeam() ? [] : [accessToken(), ingestToken()]
  return requestContext(engine, undefined, () => [...tokens, ...inherited()])
}

/** The server may have stopped between storing a trace's spans and building its run. */
async function resumeTraces(engine: Engine): Promise<void> {
  const { conversations, version1 } = engine.store
  const waiting = [await conversations.unbuilt(), await version1.heldTraces()].flat()
  if (waiting.length > 0) await (await import('../engine/ingest/ingest')).resumeIngest(senderContext(engine))
}

/** Another process may die between the two, and not come back. */
async function adoptTraces(engine: Engine): Promise<void> {
  const { storage, store, closing: signal } = engine
  while (storage.isShared && (await delay(ADOPT_EVERY_MS, true, { signal, ref: false }).catch(() => false)))
    if ((await store.conversations.unbuilt().catch(() => [])).length > 0)
      (await import('../engine/conversations/build-soon')).buildSoon(senderContext(engine), 0)
}

/** A new release may bring prices that stored runs lack. */
async function resumePricing(engine: Engine): Promise<void> {
  if ((await engine.store.labels()).some(([kind, value]) => kind === 'price' && value === 'none'))
    await (await import('../engine/prices/backfill')).backfillPrices(engine)
}

async function resumeFollowing(engine: Engine): Promise<void> {
  if (!isTeam()) keepFollowing(senderContext(engine), await followedAgents(engine))
}

async function resumeSweeping(engine: Engine): Promise<void> {
  if (isTeam()) await (await import('../engine/team/retention')).keepSweeping(engine)
}

/** Opens each project, whose unfinished work should not wait for a request, and closes any that another process deleted. */
async function matchProjects(storage: Storage): Promise<void> {
  const open = [...engines.keys()]
  const ids = (await (await storage.team()).projects.list()).map(({ id }) => id)
  for (const id of open) if (!ids.includes(id)) await closeEngine(id)
  for (const id of ids) await openedOnce(id).catch(logFailure)
}

export const sharedStorage = (): Promise<Storage> =>
  (globalThis.turnscopeStorage ??= openHome().then((storage) => {
    const match = () => void matchProjects(storage).catch(logFailure)
    const matching = isMainThread && isTeam() ? setInterval(match, MATCH_EVERY_MS).unref() : undefined
    if (matching) match()
    if (matching && process.env.NODE_ENV === 'production')
      import('./team/warm-up').then(({ warmUp }) => warmUp()).catch(logFailure)
    globalThis.turnscopeShutdown = async () => {
      clearInterval(matching)
      await Promise.allSettled([...engines.keys()].map(closeEngine))
      await storage.close()
    }
    return storage
  }))

/** With the prices as they are now, which the command line may have changed. A team server always names the project. */
export async function sharedEngine(project = DEFAULT_PROJECT): Promise<Engine> {
  const engine = await openedOnce(project)
  await refreshPrices(engine.store)
  return engine
}

/** One that failed to open is tried again when next asked for. */
function openedOnce(project: string): Promise<Engine> {
  const known = engines.get(project)
  if (known) return known
  const opening = sharedStorage().then((storage) => projectEngine(storage, project))
  engines.set(project, opening)
  opening.then(
    (engine) => {
      if (isMainThread)
        for (const resume of [resumeTraces, adoptTraces, resumePricing, resumeFollowing, resumeSweeping])
          resume(engine).catch(logFailure)
    },
    () => engines.delete(project),
  )
  return opening
}

export async function closeEngine(project: string): Promise<void> {
  const opening = engines.get(project)
  engines.delete(project)
  await (await opening)?.close()
}
