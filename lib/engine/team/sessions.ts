import { DAY_MS } from '../../base/utc-day'
import type { NewCredential } from '../../store/team/credentials'
import type { TeamStore } from '../../store/team/team-store'
import { newId } from '../lease'
import type { Visitor } from './identify'
import { newSecret } from './secrets'

/** After this the provider is asked again, so that an account closed there stops working here. */
const PROVIDER_SESSION_MS = 7 * DAY_MS
/** Counted from the last visit, since someone who came by a link has no other way in. */
export const LINK_SESSION_MS = 30 * DAY_MS

export function newSession(via: string): { secret: string; session: Omit<NewCredential, 'person'> } {
  const { secret, digest } = newSecret('session')
  const expiresAt = Date.now() + (via === 'provider' ? PROVIDER_SESSION_MS : LINK_SESSION_MS)
  return { secret, session: { digest, id: newId(), expiresAt } }
}

/** Writes at most once a day. */
export async function renewSession(team: TeamStore, { credential: { id, via, expiresAt } }: Visitor): Promise<void> {
  const renewed = Date.now() + LINK_SESSION_MS
  if (via !== 'provider' && expiresAt !== null && expiresAt < renewed - DAY_MS)
    await team.credentials.extend(id, renewed)
}

export interface Identity {
  issuer: string
  subject: string
  name: string
  email?: string
}

/** Gives a session's secret. A stranger becomes a person with no project, whom an admin can then add to one. */
export async function signInAs(team: TeamStore, { issuer, subject, name, email }: Identity): Promise<string> {
  const identity = JSON.stringify([issuer, subject])
  const person = await team.people.add({ id: newId(), name, email, via: 'provider', identity })
  const { secret, session } = newSession('provider')
  await team.credentials.add({ ...session, person })
  return secret
}
