import { z } from 'zod'
import { InputError } from '../base/input-error'
import type { RouteSpec, RouteTable } from './route-spec'
import { ANALYSIS_ROUTES } from './routes/analysis'
import { CATALOG_ROUTES } from './routes/catalog'
import { EXPERIMENT_ROUTES } from './routes/experiments'
import { GRANT_ROUTES } from './routes/grants'
import { IMPORT_ROUTES } from './routes/imports'
import { PRICE_ROUTES } from './routes/prices'
import { PROJECT_ROUTES } from './routes/project'
import { REMOTE_ROUTES } from './routes/remote'
import { RUN_ROUTES } from './routes/runs'
import { SETUP_ROUTES } from './routes/setup'
import { SIGN_IN_ROUTES } from './routes/sign-in'
import { STEPPING_ROUTES } from './routes/stepping'
import { TEAM_ROUTES } from './routes/team'
import { TURN_ROUTES } from './routes/turns'
import { WORKSPACE_ROUTES } from './routes/workspace'
import type { Incoming, Handlers } from './handler'

const OTLP = { mediaTypes: ['application/x-protobuf', 'application/json'] }
const OTLP_ROUTE = { body: OTLP, answer: OTLP, token: 'ingest', worker: 'importing' } as const

/** These have no module in `handlers`: OTLP has its own refusals and encodings, and the health check needs no engine. */
const SERVICE_ROUTES = {
  'POST /v1/traces': {
    summary: 'Receives OpenTelemetry spans over OTLP/HTTP, and builds runs of them',
    role: 'member',
    ...OTLP_ROUTE,
  },
  'POST /v1/logs': {
    summary: 'Receives OpenTelemetry logs that hold the content of model calls',
    role: 'member',
    ...OTLP_ROUTE,
  },
  'GET /api/health': {
    summary: 'Says that the server is up, and gives its version',
    role: 'anyone',
    answer: z.object({ name: z.literal('turnscope'), ok: z.literal(true), version: z.string() }),
    token: 'none',
  },
} satisfies RouteTable

/** The HTTP API. The handlers, the pages' client and the OpenAPI file derive from it. The pages import only its types. */
export const ROUTES = {
  ...TURN_ROUTES,
  ...RUN_ROUTES,
  ...ANALYSIS_ROUTES,
  ...IMPORT_ROUTES,
  ...REMOTE_ROUTES,
  ...EXPERIMENT_ROUTES,
  ...PRICE_ROUTES,
  ...WORKSPACE_ROUTES,
  ...SETUP_ROUTES,
  ...CATALOG_ROUTES,
  ...STEPPING_ROUTES,
  ...SIGN_IN_ROUTES,
  ...TEAM_ROUTES,
  ...PROJECT_ROUTES,
  ...GRANT_ROUTES,
  ...SERVICE_ROUTES,
}

export type Routes = typeof ROUTES
export type RouteKey = keyof Routes

interface Area {
  routes: Record<string, RouteSpec>
  load: () => Promise<{ handlers: Record<string, (asked: Partial<Incoming>) => unknown> }>
}

function area<Table extends Area['routes']>(routes: Table, load: () => Promise<{ handlers: Handlers<Table> }>): Area
function area(routes: Area['routes'], load: () => Promise<object>): object {
  return { routes, load }
}

/** An area's handlers load with its first request, so that listing runs does not wait for the loop and its providers. */
export const AREAS = {
  turns: area(TURN_ROUTES, () => import('./handlers/turns')),
  runs: area(RUN_ROUTES, () => import('./handlers/runs')),
  analysis: area(ANALYSIS_ROUTES, () => import('./handlers/analysis')),
  imports: area(IMPORT_ROUTES, () => import('./handlers/imports')),
  remote: area(REMOTE_ROUTES, () => import('./handlers/remote')),
  experiments: area(EXPERIMENT_ROUTES, () => import('./handlers/experiments')),
  prices: area(PRICE_ROUTES, () => import('./handlers/prices')),
  workspace: area(WORKSPACE_ROUTES, () => import('./handlers/workspace')),
  stepping: area(STEPPING_ROUTES, () => import('./handlers/stepping')),
  catalog: area(CATALOG_ROUTES, () => import('./handlers/catalog')),
  'sign-in': area(SIGN_IN_ROUTES, () => import('./handlers/sign-in')),
  team: area(TEAM_ROUTES, () => import('./handlers/team')),
  grants: area(GRANT_ROUTES, () => import('./handlers/grants')),
  project: area(PROJECT_ROUTES, () => import('./handlers/project')),
  setup: area(SETUP_ROUTES, () => import('./handlers/setup')),
}

export interface Match {
  key: string
  method: string
  spec: RouteSpec
  params: Record<string, string>
}

const PATTERNS = Object.entries<RouteSpec>(ROUTES).map(([key, spec]) => {
  const [method = '', path = ''] = key.split(' ')
  return { key, method, spec, pattern: new RegExp(`^${path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`) }
})

/** No id has a control character, and PostgreSQL takes no NUL. */
function decoded(text: string): string {
  try {
    if (!/%[01]/.test(text)) return decodeURIComponent(text)
  } catch {}
  throw new InputError('The path has a % that does not stand for a printable character.')
}

/** The routes at a path, one for each method. A fixed path, such as /api/runs/overview, hides /api/runs/{id}. */
export function routesAt(path: string): Match[] {
  const matches = PATTERNS.flatMap(({ pattern, ...route }) => {
    const found = pattern.exec(path)
    const params = Object.entries(found?.groups ?? {}).map(([name, text]) => [name, decoded(text)] as const)
    return found ? { ...route, params: Object.fromEntries(params) } : []
  })
  const fixed = matches.filter(({ spec }) => !spec.params)
  return fixed.length > 0 ? fixed : matches
}
