import { ForbiddenError } from '../../base/input-error'
import type { Engine } from '../../engine/engine'
import type { Caller } from '../../engine/team/caller'
import { authenticate } from '../../engine/team/identify'
import { scopedStore } from '../../engine/team/scope/scoped-store'
import { watchAccess } from '../../engine/team/watch-access'
import { reaches, type RouteSpec } from '../route-spec'
import type { Match } from '../routes'
import { sharedEngine } from '../shared-engine'
import { sharedTeam } from './shared-team'
import { presentedBy } from './presented'
import { withinLimits } from './within-limits'

/** A request that a team server has let in. */
export interface Admitted {
  caller: Caller
  /** Its session's or token's secret, which is never to be stored. */
  secrets: string[]
  /** Calls `stop` if the caller loses this access. Gives the function that ends the watch. */
  watch: (stop: () => void) => () => void
  /** The project's engine, with its store as the caller may use it. */
  engine: () => Promise<Engine>
  withinLimits: (route: Match, answer: () => Promise<Response>) => Promise<Response>
  /** Checks again if time has passed, since a sender can hold back a body until after their removal. */
  fresh: () => Promise<Admitted>
}

const FRESH_MS = 1000

/** Throws what answers 401 if nobody is signed in, 404 for another's project and 403 for a role too low. */
export async function admit(request: Request, { role, token }: Pick<RouteSpec, 'role' | 'token'>): Promise<Admitted> {
  const team = await sharedTeam()
  const presented = { ...presentedBy(request), ingest: token === 'ingest' }
  const { caller, checked } = await authenticate(team, presented)
  if (role === 'nobody') throw new ForbiddenError('A team server does not offer this.')
  if (!reaches(caller.role, role))
    throw new ForbiddenError(
      `This needs ${role === 'admin' ? 'an admin' : 'a member'}, and you are a ${caller.role} here.`,
    )
  const admitted: Admitted = {
    caller,
    secrets: presented.secret ? [presented.secret] : [],
    async engine() {
      const engine = await sharedEngine(caller.project.id)
      return { ...engine, store: scopedStore(engine.store, caller) }
    },
    withinLimits: (route, answer) => withinLimits(caller, request, route, answer),
    watch: (stop) => watchAccess(team, { secret: presented.secret, caller, checked, stop }),
    fresh: async () => (Date.now() - checked.at < FRESH_MS ? admitted : admit(request, { role, token })),
  }
  return admitted
}
