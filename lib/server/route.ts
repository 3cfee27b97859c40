import { createHash, timingSafeEqual } from 'node:crypto'
import { isMainThread } from 'node:worker_threads'
import type { z } from 'zod'
import { ConflictError, InputError, NotFoundError } from '../text/input-error'
import { isTooDeep, tooDeep } from '../text/nesting'
import { parseWith } from '../text/parse-with'
import { parseJson } from '../trace/json-path'
import { ConsentError, MissingKeyError } from './access'
import { type Engine, openEngine } from './engine'
import { FOREIGN, isForeign } from './foreign'
import { accessToken } from './home'
import { logFailure } from './log-failure'
import { refreshPrices } from './prices/load-prices'
import { readBody } from './read-body'
import { heavyRouteOf, isWorthAWorker } from './worker/heavy-routes'
import { inWorker } from './worker/in-worker'

const MAX_BODY_MEGABYTES = 32

declare global {
  /** Global, because the development server loads modules again on every edit. */
  var turnscopeEngine: Promise<Engine> | undefined
}

/** The server may have stopped between storing a trace's spans and building its run. */
async function resumeTraces(engine: Engine): Promise<void> {
  const { conversations, version1 } = engine.store
  const waiting = [await conversations.unbuilt(), await version1.heldTraces()].flat()
  if (waiting.length > 0) await (await import('./ingest')).resumeIngest(engine)
}

/** A new release may bring prices that stored runs lack. */
async function resumePricing(engine: Engine): Promise<void> {
  if ((await engine.store.prices.unpricedRuns()).length > 0)
    await (await import('./prices/backfill')).backfillPrices(engine)
}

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
      if (isMainThread) for (const resume of [resumeTraces, resumePricing]) resume(engine).catch(logFailure)
      return engine
    },
    (error: unknown) => {
      globalThis.turnscopeEngine = undefined
      throw error
    },
  ))
}

const digest = (text: string) => createHash('sha256').update(text).digest()

export function hasToken({ headers }: Request, token = accessToken()): boolean {
  const given = /^bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? ''
  return timingSafeEqual(digest(given), digest(token))
}

function answerFailure(error: unknown): Response {
  if (!(error instanceof InputError))
    return Response.json({ error: `Turnscope failed: ${logFailure(error)}` }, { status: 500 })
  if (error instanceof ConsentError) return Response.json({ error: error.message, uses: error.uses }, { status: 428 })
  const status = error instanceof NotFoundError ? 404 : error instanceof ConflictError ? 409 : 400
  return Response.json({ error: error.message, needsKey: error instanceof MissingKeyError || undefined }, { status })
}

const tooLarge = () => new InputError(`The request is larger than ${MAX_BODY_MEGABYTES} MB.`)

async function readJson(request: Request): Promise<unknown> {
  const json = await readBody(request, MAX_BODY_MEGABYTES * 1e6, tooLarge).then(
    (bytes) => parseJson(new TextDecoder().decode(bytes)),
    (error: unknown) => {
      // A sender that broke off is no fault of ours.
      if (error instanceof InputError) throw error
    },
  )
  // The parser's own message would quote the body, which may hold a key.
  if (json === undefined) throw new InputError('The request body is not valid JSON.')
  if (isTooDeep(json)) throw tooDeep('The request')
  return json
}

/** A worker's answer, if the request is one that would hold up others. */
export async function offloaded(request: Request, params: Record<string, string> = {}): Promise<Response | undefined> {
  const [file, heavy] = [globalThis.turnscopeWorkerFile, heavyRouteOf(request, params)]
  if (!file || !heavy) return undefined
  const { store, pool } = await sharedEngine()
  if (await isWorthAWorker(store, heavy, params.id))
    return inWorker(file, request, { params, secrets: pool.secretValues(), ...heavy })
}

export interface Asked<Params> {
  engine: Engine
  params: Params
  signal: AbortSignal
  /** For a body that is not JSON. */
  request: Request
  body: <Schema extends z.ZodType>(schema: Schema) => Promise<z.output<Schema>>
  query: <Schema extends z.ZodType>(schema: Schema) => z.output<Schema>
}

/** Wraps every API handler but the health check: access first, then the handler's value as JSON, or a plain error. */
export const route =
  <Params extends Record<string, string> = Record<string, string>>(
    handle: (asked: Asked<Params>) => Promise<unknown>,
  ) =>
  async (request: Request, context: { params: Promise<Params> }): Promise<Response> => {
    try {
      // The launcher refuses these on every path. This is for the development server, which has no launcher.
      if (isForeign(Object.fromEntries(request.headers))) return Response.json(FOREIGN, { status: 403 })
      if (!hasToken(request)) {
        const error = 'This needs the access token. Open the link that Turnscope printed, or send it as a bearer token.'
        return Response.json({ error }, { status: 401, headers: { 'www-authenticate': 'Bearer' } })
      }
      const params = await context.params
      const answer =
        (await offloaded(request, params)) ??
        (await handle({
          engine: await sharedEngine(),
          params,
          signal: request.signal,
          request,
          body: async (schema) => parseWith(schema, await readJson(request), 'The request'),
          query: (schema) => parseWith(schema, Object.fromEntries(new URL(request.url).searchParams), 'The query'),
        }))
      return answer instanceof Response
        ? answer
        : Response.json(answer ?? {}, { headers: { 'cache-control': 'no-store' } })
    } catch (error) {
      return answerFailure(error)
    }
  }

/** The answer for a turn that goes on after the request has ended. */
export function accepted({ id, done }: { id: string; done: Promise<void> }): Response {
  done.catch(logFailure)
  return Response.json({ id }, { status: 202 })
}
