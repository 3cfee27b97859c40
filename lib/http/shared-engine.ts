import { isMainThread } from 'node:worker_threads'
import { type Engine, openEngine, requestContext, type RequestContext } from '../engine/engine'
import { logFailure } from '../engine/log-failure'
import { refreshPrices } from '../engine/prices/load-prices'
import { accessToken, ingestToken } from '../engine/home'
import { followedAgents } from '../engine/imports/files/followed-agents'
import { keepFollowing } from './worker/following'

declare global {
  /** Global, because the development server loads modules again on every edit. */
  var turnscopeEngine: Promise<Engine> | undefined
}

/** For traces that are sent live. Their sender holds one of our tokens, and may have recorded it. */
export function senderContext(engine: Engine, inherited = (): string[] => []): RequestContext {
  const tokens = [accessToken(), ingestToken()]
  return requestContext(engine, undefined, () => [...tokens, ...inherited()])
}

/** The server may have stopped between storing a trace's spans and building its run. */
async function resumeTraces(engine: Engine): Promise<void> {
  const { conversations, version1 } = engine.store
  const waiting = [await conversations.unbuilt(), await version1.heldTraces()].flat()
  if (waiting.length > 0) await (await import('../engine/ingest/ingest')).resumeIngest(senderContext(engine))
}

/** A new release may bring prices that stored runs lack. */
async function resumePricing(engine: Engine): Promise<void> {
  if ((await engine.store.prices.unpricedRuns()).length > 0)
    await (await import('../engine/prices/backfill')).backfillPrices(engine)
}

const resumeFollowing = async (engine: Engine) =>
  void keepFollowing(senderContext(engine), await followedAgents(engine))

/** With the prices as they are now, which the command line may have changed. */
export async function sharedEngine(): Promise<Engine> {
  const engine = await openedOnce()
  await refreshPrices(engine.store)
  return engine
}

function openedOnce(): Promise<Engine> {
  return (globalThis.turnscopeEngine ??= openEngine().then(
    (engine) => {
      globalThis.turnscopeShutdown = () => engine.close()
      if (isMainThread)
        for (const resume of [resumeTraces, resumePricing, resumeFollowing]) resume(engine).catch(logFailure)
      return engine
    },
    (error: unknown) => {
      globalThis.turnscopeEngine = undefined
      throw error
    },
  ))
}
