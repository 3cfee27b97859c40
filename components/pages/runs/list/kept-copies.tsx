import { useApi } from '@/components/api/queries'
import { experimentAddress } from '@/components/state/experiment-drafts'
import { runAddress } from '@/components/state/run/address'
import { Notice } from '@/components/ui/notice'
import { formatCount, plural, preview } from '@/lib/base/format'
import type { RunSelection } from '@/lib/engine/runs/runs'

const MOST_LISTED = 8

/** Lists the copies of these runs' content that deleting them would leave behind. */
export function KeptCopies({ selection }: { selection: RunSelection }) {
  const { data, error } = useApi('POST /api/runs/copies', { body: selection })
  if (error) return <Notice bad>Copies could not be looked for. {error}</Notice>
  if (!data) return <p className="text-muted">Looking for copies…</p>
  const copies = [
    ...data.forks.map(({ id, title }) => ({ kind: 'Fork', title, href: runAddress(id) })),
    ...data.experiments.map(({ id, title }) => ({
      kind: 'Experiment',
      title,
      href: experimentAddress({ id }),
    })),
  ]
  if (copies.length === 0) return <p className="text-muted">No fork or experiment keeps a copy.</p>
  const counts = [
    data.forks.length > 0 && plural(data.forks.length, 'fork'),
    data.experiments.length > 0 && plural(data.experiments.length, 'experiment'),
  ]
  return (
    <Notice>
      <p>A copy of some of this stays in {counts.filter(Boolean).join(' and ')}, which you can delete separately.</p>
      <ul className="mt-1">
        {copies.slice(0, MOST_LISTED).map(({ kind, title, href }) => (
          <li key={href} className="wrap-anywhere">
            {kind}:{' '}
            <a className="link" href={href} target="_blank" rel="noreferrer">
              {preview(title) || 'Untitled'}
            </a>
          </li>
        ))}
        {copies.length > MOST_LISTED && <li>And {formatCount(copies.length - MOST_LISTED)} more.</li>}
      </ul>
    </Notice>
  )
}
