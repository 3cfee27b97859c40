import { isMainThread } from 'node:worker_threads'
import { ForbiddenError, SignedOutError } from '../../base/input-error'
import type { Engine } from '../../engine/engine'
import type { Caller } from '../../engine/team/caller'
import { authenticate } from '../../engine/team/identify'
import { scopedStore } from '../../engine/team/scope/scoped-store'
import { countWrongToken } from '../../engine/team/attempts'
import { watchAccess } from '../../engine/team/watch-access'
import { isUpload, reaches, type RouteSpec } from '../route-spec'
import { sharedEngine } from '../shared-engine'
import { sharedTeam } from './shared-team'
import { addressOf } from './client-address'
import { presentedBy } from './presented'
import { streamWhileAdmitted, uploadWhileAdmitted, type Watched } from './while-admitted'
import { type Route, withinLimits } from './within-limits'

/** A request that a team server has let in. */
export interface Admitted extends Watched {
  caller: Caller
  /** Its session's or token's secret, which is never to be stored. */
  secrets: string[]
  /** The project's engine, with its store as the caller may use it. */
  engine: () => Promise<Engine>
  /** Answers within the caller's limits, and only for as long as they have this access. */
  serve: (route: Route, answer: (request: Request) => Promise<Response>) => Promise<Response>
  /** Checks again if time has passed, since a sender can hold back a body until after their removal. */
  fresh: () => Promise<Admitted>
}

const FRESH_MS = 1000

/** Throws what answers 401 if nobody is signed in, 404 for another's project and 403 for a role too low. */
export async function admit(request: Request, { role, token }: Pick<RouteSpec, 'role' | 'token'>): Promise<Admitted> {
  const team = await sharedTeam()
  const presented = { ...presentedBy(request), ingest: token === 'ingest' }
  const { caller, checked } = await authenticate(team, presented).catch(async (error: unknown) => {
    if (error instanceof SignedOutError) await countWrongToken(team, presented.secret, addressOf(request))
    throw error
  })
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
    async serve(route, answer) {
      // The main thread counts and watches what a worker is given.
      if (!isMainThread) return answer(request)
      const work = () => (isUpload(route.spec) ? uploadWhileAdmitted(admitted, request, answer) : answer(request))
      return streamWhileAdmitted(admitted, request, await withinLimits(caller, request, route, work))
    },
    watch: (stop) => watchAccess(team, { secret: presented.secret, caller, checked, stop }),
    fresh: async () => (Date.now() - checked.at < FRESH_MS ? admitted : admit(request, { role, token })),
  }
  return admitted
}
