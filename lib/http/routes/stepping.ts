import { type HoldDetail, ProxyBreakpoints, Release, type StepSession } from '../../trace/hold'
import { ById, internal, type RouteTable } from '../route-spec'

/** Only a proxy that opens the database itself holds exchanges, and a reply in the model's place can make its agent run programs. */
export const STEPPING_ROUTES = {
  'GET /api/stepping': {
    summary: 'Lists the proxies that hold exchanges, with what each holds',
    role: 'learner',
    ...internal<{ sessions: StepSession[] }>(),
  },
  'PUT /api/stepping/{id}/breakpoints': {
    summary: 'Sets where a proxy holds exchanges',
    role: 'admin',
    params: ById,
    body: ProxyBreakpoints,
    ...internal<void>(),
  },
  'GET /api/holds/{id}': {
    summary: 'Gives what a held exchange holds',
    role: 'admin',
    params: ById,
    ...internal<HoldDetail>(),
  },
  'POST /api/holds/{id}/release': {
    summary: "Lets a held exchange go, with any edits or a reply in the model's place",
    role: 'admin',
    params: ById,
    body: Release,
    ...internal<void>(),
  },
} satisfies RouteTable
