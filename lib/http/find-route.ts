import type { RouteSpec } from './route-spec'
import { ROUTES } from './routes'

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

/** The routes at a path, one for each method. A fixed path, such as /api/runs/overview, hides /api/runs/{id}. */
export function routesAt(path: string): Match[] {
  const matches = PATTERNS.flatMap(({ pattern, ...route }) => {
    const found = pattern.exec(path)
    const params = Object.entries(found?.groups ?? {}).map(([name, text]) => [name, decodeURIComponent(text)] as const)
    return found ? { ...route, params: Object.fromEntries(params) } : []
  })
  const fixed = matches.filter(({ spec }) => !spec.params)
  return fixed.length > 0 ? fixed : matches
}
