import { TooManyError } from '../../base/input-error'
import { plural } from '../../base/format'
import type { NewCredential } from '../../store/team/credentials'
import type { TeamStore } from '../../store/team/team-store'
import { newId } from '../lease'
import type { Visitor } from './identify'
import { digestOf, newSecret } from './secrets'

export const DAY_MS = 86_400_000

/** After this the provider is asked again, so that an account closed there stops working here. */
const PROVIDER_SESSION_MS = 7 * DAY_MS
/** Counted from the last visit, since someone who came by a link has no other way in. */
export const LINK_SESSION_MS = 30 * DAY_MS

export function newSession(via: string): { secret: string; session: Omit<NewCredential, 'person'> } {
  const { secret, digest } = newSecret()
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

const WINDOW_MS = 10 * 60_000

/** For each address and window. A good link is never counted, so one pupil's wrong guesses cannot shut out the class. */
const MOST_ATTEMPTS = { 'wrong link': 20, provider: 1000 }

export async function countAttempt(team: TeamStore, kind: keyof typeof MOST_ATTEMPTS, address: string): Promise<void> {
  const until = await team.server.countAttempt(digestOf(`${kind} ${address}`), MOST_ATTEMPTS[kind], WINDOW_MS)
  if (until === undefined) return
  const seconds = Math.max(1, Math.ceil((until - Date.now()) / 1000))
  const wait = plural(Math.ceil(seconds / 60), 'minute')
  throw new TooManyError(
    `There have been too many attempts to sign in from your address. Try again in ${wait}.`,
    seconds,
  )
}
