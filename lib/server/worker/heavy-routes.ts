import type { Store } from '../../store/store'

/** A worker for each, so that a long export never holds up an import. */
export type Lane = 'reading' | 'importing'

/** The routes whose work grows with a run or an upload, by their folder in `app`. */
const HEAVY_ROUTES: Record<Lane, string[]> = {
  reading: [
    'GET api/runs/[id]/export',
    'POST api/runs/[id]/what-if',
    'POST api/runs/[id]/export',
    'GET api/runs/[id]/audit',
    'GET api/runs/[id]/search',
    'POST api/runs/[id]/replay',
    'GET api/runs/[id]/requests/[seq]',
    'GET api/imports/[id]/scenario',
    'GET api/runs/[id]',
    'POST api/runs/hits',
    'POST api/runs/what-if',
    'POST api/policies/preview',
    'GET api/experiments/compare/slimmer',
    'POST api/experiments/compare/tasks',
    'GET api/experiments/cases/from-run',
  ],
  importing: ['POST api/imports', 'POST v1/traces', 'POST v1/logs'],
}

export interface HeavyRoute {
  lane: Lane
  folder: string
}

export function heavyRouteOf({ method, url }: Request, params: Record<string, string>): HeavyRoute | undefined {
  const asked = `${method} ${decodeURIComponent(new URL(url).pathname.slice(1))}`
  for (const lane of ['reading', 'importing'] as const) {
    const route = HEAVY_ROUTES[lane].find(
      (each) => each.replace(/\[(\w+)\]/g, (_, name: string) => params[name] ?? '') === asked,
    )
    if (route) return { lane, folder: route.slice(method.length + 1) }
  }
}

/** Work on a small run is over sooner than a worker starts. A route that names no run may read any. */
export const isWorthAWorker = async (store: Store, { lane }: HeavyRoute, run: string | undefined): Promise<boolean> =>
  lane === 'importing' || store.hasLargeRun(run)
