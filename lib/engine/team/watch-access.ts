import { memoize } from '../../base/memoize'
import type { TeamStore } from '../../store/team/team-store'
import { type Authenticated, identify, isBelow } from './identify'

const POLL_MS = 200
/** A session that expires is no revocation, and is noticed within this time. */
const RECHECK_MS = 60_000

interface Watch extends Authenticated {
  secret?: string
  stop(): void
}

/** One small query serves all the watches of a process. Each is checked itself only after something was revoked. */
const watcherOf = memoize((team: TeamStore) => {
  const watches = new Set<Watch>()
  let timer: NodeJS.Timeout | undefined

  async function check(): Promise<void> {
    const now = { revocations: (await team.server.read()).revocations, at: Date.now() }
    const visitorOf = memoize((secret?: string) => identify(team, { secret }), new Map())
    // A copy, since one that begins meanwhile is newer than what this pass has read.
    for (const watch of Array.from(watches)) {
      const { checked, caller } = watch
      if (checked.revocations === now.revocations && checked.at > now.at - RECHECK_MS) continue
      const place = (await visitorOf(watch.secret))?.places.find(({ id }) => id === caller.project.id)
      if (place && !isBelow(place.role, caller.role)) watch.checked = now
      else if (watches.delete(watch)) watch.stop()
    }
  }

  // While the database is away nothing can be revoked, so the work goes on.
  const poll = () => void check().then(schedule, schedule)
  const schedule = () => void (timer = watches.size > 0 ? setTimeout(poll, POLL_MS).unref() : undefined)

  return (watch: Watch) => {
    watches.add(watch)
    if (!timer) schedule()
    return () => void watches.delete(watch)
  }
})

/**
 * For work that outlasts its request's check. Calls `stop` once that request would be refused or let in with a lower role,
 * whichever process made the change. Gives the function that ends the watch.
 */
export const watchAccess = (team: TeamStore, watch: Watch): (() => void) => watcherOf(team)(watch)
