import { Link } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { steppingAddress, useSessions } from './use-stepping'

const POLL_MS = 2000

/** Leads to each agent that can be stepped through just now. */
export function HeldAgents() {
  const { sessions = [] } = useSessions(POLL_MS)
  return sessions
    .filter(({ hasEnded }) => !hasEnded)
    .map(({ id, title, holds }) => (
      <Notice key={id}>
        <p>
          <code>{title}</code>{' '}
          {holds.length > 0 ? `waits for you, with ${plural(holds.length, 'exchange')} held` : 'is running'}.{' '}
          <Link href={steppingAddress(id)} className="link">
            Step through it
          </Link>
        </p>
      </Notice>
    ))
}
