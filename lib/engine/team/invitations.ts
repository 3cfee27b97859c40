import { InputError, NotFoundError } from '../../base/input-error'
import { DAY_MS } from '../../base/utc-day'
import type { InvitationRow, NewInvitation } from '../../store/team/invitations'
import type { TeamStore } from '../../store/team/team-store'
import { newId } from '../lease'
import type { Visitor } from './identify'
import { digestOf, newSecret } from './secrets'
import { countAttempt } from './attempts'
import { newSession } from './sessions'
import type { Link, LinkTerms, ListedInvitation, Offer } from './team-schemas'

type Invited = Pick<NewInvitation, 'project' | 'role' | 'person' | 'issuer'>

/** The secret is the link's fragment, which reaches no proxy's log and no chat's preview. */
export async function invite(
  team: TeamStore,
  origin: string,
  invited: Invited,
  { uses, days }: LinkTerms,
): Promise<Link> {
  if (invited.project) await team.projects.get(invited.project)
  if (invited.person) await team.people.get(invited.person)
  const { secret, digest } = newSecret('link')
  const id = newId()
  const expiresAt = Date.now() + Math.round(days * DAY_MS)
  await team.invitations.add({ ...invited, digest, id, uses, expiresAt })
  return { id, link: `${origin}/join#${secret}`, expiresAt }
}

/** Whoever holds such a link becomes the person, so it works once and not for long. */
export const WAY_BACK_IN: LinkTerms = { uses: 1, days: 1 }

const named = (id: string | null, name: string | null) => (id && name ? { id, name } : null)

const offerOf = ({ project, projectName, role, person, personName }: InvitationRow): Offer => ({
  project: named(project, projectName),
  role,
  person: named(person, personName),
})

export const listInvitations = async (team: TeamStore): Promise<ListedInvitation[]> =>
  (await team.invitations.listOpen()).map((row) => {
    const { id, uses, used, createdAt, expiresAt } = row
    return { id, ...offerOf(row), uses, used, createdAt, expiresAt }
  })

export async function revokeInvitation(team: TeamStore, id: string): Promise<void> {
  if (!(await team.invitations.remove(id))) throw new NotFoundError(`There is no invitation with the id ${id}.`)
}

/** Someone who follows a link. */
export interface Arrival {
  secret: string
  address: string
  signedIn?: Visitor
}

const deadLink = () =>
  new NotFoundError('This link has expired, been used up or been revoked, or is incomplete. Ask for a new one.')

export async function previewInvitation(team: TeamStore, { secret, address, signedIn }: Arrival): Promise<Offer> {
  const found = await team.invitations.findOpen(digestOf(secret), signedIn?.person.id)
  if (found) return offerOf(found)
  await countAttempt(team, 'wrong link', address)
  throw deadLink()
}

/** A name always makes a new person, so nobody becomes another by typing theirs. Gives a session unless they keep their own. */
export async function join(
  team: TeamStore,
  arrival: Arrival,
  name?: string,
): Promise<{ project?: string; secret?: string }> {
  const { person } = await previewInvitation(team, arrival)
  const { secret, session } = newSession(person ? (await team.people.get(person.id)).via : 'link')
  const joined = await team.invitations.redeem(digestOf(arrival.secret), {
    signedIn: arrival.signedIn?.person.id,
    session,
    newcomer() {
      if (!name) throw new InputError('Give your name to join.')
      return { id: newId(), name, via: 'link' }
    },
  })
  if (!joined) throw deadLink()
  return { project: joined.project ?? undefined, secret: joined.isNewSession ? secret : undefined }
}
