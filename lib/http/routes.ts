import { z } from 'zod'
import type { RouteTable } from './route-spec'
import { ANALYSIS_ROUTES } from './routes/analysis'
import { EXPERIMENT_ROUTES } from './routes/experiments'
import { IMPORT_ROUTES } from './routes/imports'
import { PRICE_ROUTES } from './routes/prices'
import { RUN_ROUTES } from './routes/runs'
import { SETUP_ROUTES } from './routes/setup'
import { TURN_ROUTES } from './routes/turns'
import { WORKSPACE_ROUTES } from './routes/workspace'

const OTLP = { mediaTypes: ['application/x-protobuf', 'application/json'] }
const OTLP_ROUTE = { body: OTLP, answer: OTLP, token: 'ingest', worker: 'importing' } as const

/** These have no module in `handlers`: OTLP has its own refusals and encodings, and the health check needs no engine. */
const SERVICE_ROUTES = {
  'POST /v1/traces': { summary: 'Receives OpenTelemetry spans over OTLP/HTTP, and builds runs of them', ...OTLP_ROUTE },
  'POST /v1/logs': { summary: 'Receives OpenTelemetry logs that hold the content of model calls', ...OTLP_ROUTE },
  'GET /api/health': {
    summary: 'Says that the server is up, and gives its version',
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
  ...EXPERIMENT_ROUTES,
  ...PRICE_ROUTES,
  ...WORKSPACE_ROUTES,
  ...SETUP_ROUTES,
  ...SERVICE_ROUTES,
}

export type Routes = typeof ROUTES
export type RouteKey = keyof Routes
