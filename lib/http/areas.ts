import type { Incoming, Handlers } from './handler'
import type { RouteSpec } from './route-spec'
import { ANALYSIS_ROUTES } from './routes/analysis'
import { EXPERIMENT_ROUTES } from './routes/experiments'
import { IMPORT_ROUTES } from './routes/imports'
import { PRICE_ROUTES } from './routes/prices'
import { RUN_ROUTES } from './routes/runs'
import { SETUP_ROUTES } from './routes/setup'
import { TURN_ROUTES } from './routes/turns'
import { WORKSPACE_ROUTES } from './routes/workspace'

interface Area {
  routes: Record<string, RouteSpec>
  load: () => Promise<{ handlers: Record<string, (asked: Incoming) => unknown> }>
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
  experiments: area(EXPERIMENT_ROUTES, () => import('./handlers/experiments')),
  prices: area(PRICE_ROUTES, () => import('./handlers/prices')),
  workspace: area(WORKSPACE_ROUTES, () => import('./handlers/workspace')),
  setup: area(SETUP_ROUTES, () => import('./handlers/setup')),
}
