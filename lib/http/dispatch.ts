import { z } from 'zod'
import { ConflictError, InputError, NotFoundError } from '../base/input-error'
import { isTooDeep, tooDeep } from '../base/nesting'
import { parseWith } from '../base/parse-with'
import { parseJson } from '../base/json-path'
import { Access, ConsentError, MissingKeyError } from '../engine/access'
import { ORIGIN_REFUSAL, failsOriginCheck } from './origin-check'
import { logFailure } from '../engine/log-failure'
import { readBody } from '../net/read-body'
import { offloaded } from './worker/in-worker'
import { AREAS, type Match, routesAt } from './routes'
import { hasToken } from './has-token'
import { sharedEngine } from './shared-engine'
import { requestContext } from '../engine/engine'

const MAX_BODY_MEGABYTES = 32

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

const WithAccess = z.object({ access: Access })

/** An upload has no `access`. Its header `turnscope-secrets` names the keys to remove, as the values of a query string. */
const headerSecrets = ({ headers }: Request) => new URLSearchParams(headers.get('turnscope-secrets') ?? '').values()

async function handle(request: Request, { key, spec, params }: Match, inherited: () => string[]): Promise<Response> {
  const engine = await sharedEngine()
  const query = Object.fromEntries(new URL(request.url).searchParams)
  const parts = {
    params: spec.params && parseWith(spec.params, params, 'The path'),
    query: spec.query && parseWith(spec.query, query, 'The query'),
    body: spec.body && 'parse' in spec.body ? parseWith(spec.body, await readJson(request), 'The request') : undefined,
  }
  const { access } = WithAccess.safeParse(parts.body).data ?? {}
  const sent = [...headerSecrets(request)]
  const context = requestContext(engine, access, () => [...sent, ...inherited()])
  const area = await Object.values(AREAS)
    .find(({ routes }) => key in routes)
    ?.load()
  const answer = await area?.handlers[key]?.({ context, request, signal: request.signal, ...parts })
  if (answer instanceof Response) return answer
  return Response.json(answer ?? {}, { status: spec.status, headers: { 'cache-control': 'no-store' } })
}

function answerFailure(error: unknown): Response {
  if (!(error instanceof InputError))
    return Response.json({ error: `Turnscope failed: ${logFailure(error)}` }, { status: 500 })
  if (error instanceof ConsentError) return Response.json({ error: error.message, uses: error.uses }, { status: 428 })
  const status = error instanceof NotFoundError ? 404 : error instanceof ConflictError ? 409 : 400
  return Response.json({ error: error.message, needsKey: error instanceof MissingKeyError || undefined }, { status })
}

/**
 * Answers a request to the API: access first, then the route's handler. In a worker, `inherited` gives the secrets that only
 * the main thread's servers hold.
 */
export async function answerRequest(request: Request, inherited: () => string[]): Promise<Response> {
  try {
    const routes = routesAt(new URL(request.url).pathname)
    const route = routes.find(({ method }) => method === request.method.replace('HEAD', 'GET'))
    if (!route && routes.length > 0) return new Response(null, { status: 405 })
    if (route?.spec.token === 'ingest') {
      const { receiveOtlp } = await import('./otlp-http')
      return await receiveOtlp(route.key === 'POST /v1/logs' ? 'logs' : 'traces', request, sharedEngine, inherited)
    }
    // The launcher refuses these on every path. This is for the development server, which has no launcher.
    if (failsOriginCheck(Object.fromEntries(request.headers))) return Response.json(ORIGIN_REFUSAL, { status: 403 })
    if (!hasToken(request)) {
      const error = 'This needs the access token. Open the link that Turnscope printed, or send it as a bearer token.'
      return Response.json({ error }, { status: 401, headers: { 'www-authenticate': 'Bearer' } })
    }
    if (!route) throw new NotFoundError('The API has no such path. They are listed in /schemas/openapi.json.')
    return (await offloaded(request, route.spec.worker, route.params.id)) ?? (await handle(request, route, inherited))
  } catch (error) {
    return answerFailure(error)
  }
}

/** The route handler of the main thread. */
export const dispatch = (request: Request): Promise<Response> => answerRequest(request, () => [])
