import { z } from 'zod'
import { ForbiddenError, NotFoundError, SignedOutError } from '../base/input-error'
import { parseWith } from '../base/parse-with'
import { Access } from '../engine/access-schema'
import { requestContext, type RequestContext } from '../engine/engine'
import { isTeam } from '../engine/team/settings'
import { answerFailure } from './answer-failure'
import { hasToken } from './has-token'
import { failsOriginCheck, originRefusal } from './origin-check'
import { readJson } from './read-json'
import { ById } from './route-spec'
import { AREAS, type Match, routesAt } from './routes'
import { sharedEngine } from './shared-engine'
import type { Admitted } from './team/admit'
import { runWhileAdmitted } from './team/while-admitted'
import { offloaded } from './worker/in-worker'

const MAX_BODY_MEGABYTES = 32
const MAX_ANONYMOUS_MEGABYTES = 0.1

const WithAccess = z.object({ access: Access })

/** An upload has no `access`. Its header `turnscope-secrets` names the keys to remove, as the values of a query string. */
const headerSecrets = ({ headers }: Request) => new URLSearchParams(headers.get('turnscope-secrets') ?? '').values()

/** A request that was let in. Only on a team server is it known who sent it. */
interface Entered {
  request: Request
  route: Match
  admitted?: Admitted
  inherited: () => string[]
}

async function contextOf({ request, admitted, inherited }: Entered, body: unknown): Promise<RequestContext> {
  const { access } = WithAccess.safeParse(body).data ?? {}
  const sent = [...headerSecrets(request), ...(admitted?.secrets ?? [])]
  const engine = await (admitted?.engine ?? sharedEngine)()
  return requestContext(engine, access, () => [...sent, ...inherited()], admitted?.caller)
}

async function handle(entered: Entered): Promise<Response> {
  const { request } = entered
  const { key, spec, params } = entered.route
  const isOpen = spec.role === 'anyone'
  const megabytes = isOpen ? MAX_ANONYMOUS_MEGABYTES : MAX_BODY_MEGABYTES
  const query = Object.fromEntries(new URL(request.url).searchParams)
  const parts = {
    params: spec.params && parseWith(spec.params, params, 'The path'),
    query: spec.query && parseWith(spec.query, query, 'The query'),
    body:
      spec.body && 'parse' in spec.body
        ? parseWith(spec.body, await readJson(request, megabytes), 'The request')
        : undefined,
  }
  const admitted = await entered.admitted?.fresh()
  const context = isOpen ? undefined : await contextOf({ ...entered, admitted }, parts.body)
  const area = await Object.values(AREAS)
    .find(({ routes }) => key in routes)
    ?.load()
  const answer = await area?.handlers[key]?.({ context, request, signal: request.signal, ...parts })
  if (answer instanceof Response) return answer
  if (admitted && context && spec.status === 202) runWhileAdmitted(admitted, context, ById.parse(answer).id)
  return Response.json(answer ?? {}, { status: spec.status, headers: { 'cache-control': 'no-store' } })
}

/** A lone user shows the access token. A team server, whose code only it loads, asks who it is. */
async function enter(request: Request, route?: Match): Promise<Admitted | undefined> {
  // The launcher refuses these on every path. This is for the development server, which has no launcher.
  if (failsOriginCheck(Object.fromEntries(request.headers))) throw new ForbiddenError(originRefusal().error)
  if (isTeam()) {
    if (route?.spec.role === 'anyone') return undefined
    return (await import('./team/admit')).admit(request, route?.spec ?? { role: 'learner' })
  }
  if (!hasToken(request))
    throw new SignedOutError(
      'This needs the access token. Open the link that Turnscope printed, or send it as a bearer token.',
    )
  if (route?.spec.team) throw new NotFoundError('Only a team server has this. Start one with turnscope --team.')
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
    if (route?.key.startsWith('POST /v1/')) {
      const { receiveOtlp } = await import('./otlp-http')
      return await receiveOtlp(route.key === 'POST /v1/logs' ? 'logs' : 'traces', request, sharedEngine, inherited)
    }
    const admitted = await enter(request, route)
    if (!route) throw new NotFoundError('The API has no such path. They are listed in /schemas/openapi.json.')
    const answer = async (served: Request) =>
      (await offloaded(served, route.spec.worker, admitted?.caller, route.params.id)) ??
      (await handle({ request: served, route, admitted, inherited }))
    return await (admitted ? admitted.serve(route, answer) : answer(request))
  } catch (error) {
    // Work that stopped because its caller left is no fault to log.
    if (error === request.signal.reason) return new Response(null, { status: 499 })
    return answerFailure(error)
  }
}

/** The route handler of the main thread. */
export const dispatch = (request: Request): Promise<Response> => answerRequest(request, () => [])
