import { describeVisitor, identify } from '../../engine/team/identify'
import { type Arrival, join, previewInvitation } from '../../engine/team/invitations'
import { renewSession } from '../../engine/team/sessions'
import { isTeam } from '../../engine/team/settings'
import type { Handlers } from '../handler'
import type { SIGN_IN_ROUTES } from '../routes/sign-in'
import { sharedTeam } from '../team/shared-team'
import { addressOf } from '../team/client-address'
import { sessionCookie } from '../team/cookies'
import { presentedBy, sessionOf } from '../team/presented'

const signedIn = async (request: Request) => identify(await sharedTeam(), { secret: sessionOf(request) })

const arrivalOf = async (request: Request, secret: string): Promise<Arrival> => ({
  secret,
  address: addressOf(request),
  signedIn: await signedIn(request),
})

const provider = () => import('../team/provider-sign-in')

export const handlers: Handlers<typeof SIGN_IN_ROUTES> = {
  async 'GET /api/me'({ request }) {
    if (!isTeam()) return { team: false, provider: null, person: null, project: null, role: null, projects: [] }
    const team = await sharedTeam()
    const presented = presentedBy(request)
    const visitor = await identify(team, presented)
    if (visitor) await renewSession(team, visitor)
    return describeVisitor(visitor, presented.project)
  },
  'POST /api/sign-in': async ({ request, body }) => (await provider()).startAtProvider(request, body.next),
  'GET /api/sign-in/callback': async ({ request }) => (await provider()).returnFromProvider(request),
  async 'POST /api/sign-out'({ request }) {
    const visitor = await signedIn(request)
    if (visitor) await (await sharedTeam()).credentials.remove(visitor.credential.id)
    return Response.json({}, { headers: [sessionCookie()] })
  },
  'POST /api/join/preview': async ({ request, body }) =>
    previewInvitation(await sharedTeam(), await arrivalOf(request, body.secret)),
  async 'POST /api/join'({ request, body }) {
    const team = await sharedTeam()
    const { project, secret } = await join(team, await arrivalOf(request, body.secret), body.name)
    const me = describeVisitor(await identify(team, { secret: secret ?? sessionOf(request) }), project)
    return Response.json(me, { headers: secret ? [sessionCookie(secret)] : [] })
  },
}
