import { call } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { experimentAddress } from '@/components/state/experiment-drafts'
import { inProject, runAddress } from '@/components/state/run/address'
import { formatMoment } from '@/components/ui/format-moment'
import { RevokeList } from './revoke-list'

function addressOf(kind: string, target: string): string {
  if (kind === 'run') return runAddress(target)
  return kind === 'spend' ? inProject(`/runs?${target}`) : experimentAddress({ id: target })
}

/** The links to one run or report, or with no `target` to any. */
export function ShareList({ target, onRevoked }: { target?: string; onRevoked?: (id: string) => void }) {
  const { data, error } = useApi('GET /api/shares', { query: { target } })
  const rows = data?.shares.map(({ id, kind, title, maker, createdAt, ...share }) => ({
    id,
    title: target ? (
      title
    ) : (
      <a className="link" href={addressOf(kind, share.target)}>
        {title}
      </a>
    ),
    about: `${kind === 'run' ? 'Run' : 'Report'} · shared by ${maker.name} · ${formatMoment(createdAt)}`,
  }))
  return (
    <RevokeList
      noun="share link"
      route="GET /api/shares"
      {...{ rows, error }}
      none={target ? 'You have made no link to it yet.' : 'None. Press Share on a run or a report to make one.'}
      detail="It stops working at once. What someone has already read or saved cannot be taken back."
      revoke={(id) => call('DELETE /api/shares/{id}', { params: { id } }).then(() => onRevoked?.(id))}
    />
  )
}
