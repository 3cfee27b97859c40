import { LRUCache } from 'lru-cache'
import { plural } from '../../base/format'
import { TooManyError } from '../../base/input-error'
import type { TeamStore } from '../../store/team/team-store'
import { digestOf, PREFIXES } from './secrets'

const WINDOW_MS = 10 * 60_000

/** For each address and window. A good link or token is never counted, so one pupil's wrong guesses cannot shut out the class. */
const MOST_ATTEMPTS = { 'wrong link': 20, 'wrong token': 20, provider: 1000 }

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

const counted = new LRUCache<string, true>({ max: 10_000 })

/** A revoked token that a service keeps sending is one attempt, and its sender goes on being told why it is refused. */
export async function countWrongToken(team: TeamStore, secret: string | undefined, address: string): Promise<void> {
  if (!secret?.startsWith(PREFIXES.token) || counted.get(digestOf(secret))) return
  await countAttempt(team, 'wrong token', address)
  counted.set(digestOf(secret), true)
}
