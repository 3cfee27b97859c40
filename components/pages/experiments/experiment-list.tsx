import { keepPreviousData } from '@tanstack/react-query'
import { useApi } from '@/components/api/queries'
import { experimentAddress, experimentDrafts, newestFirst } from '@/components/state/experiment-drafts'
import { formatMoment } from '@/components/ui/format-moment'
import { Link } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { Fold } from '@/components/ui/section'
import { useMedia } from '@/components/ui/use-media'
import { formatCount, plural } from '@/lib/base/format'
import { STOP_WORDS } from '@/lib/experiments/experiment'

/** The list is polled, since the command line stores experiments too. */
const POLL_MS = 3000

const Item = ({ href, current, name, lines }: { href: string; current: boolean; name: string; lines: string[] }) => (
  <li>
    <Link
      href={href}
      aria-current={current || undefined}
      className="block rounded-md px-2 py-1.5 -outline-offset-2 hover:bg-raised aria-[current]:bg-raised"
    >
      <span className="block truncate font-medium">{name}</span>
      {lines.map((line) => (
        <span key={line} title={line} className="block truncate text-xs text-muted">
          {line}
        </span>
      ))}
    </Link>
  </li>
)

/** The drafts, then stored experiments of both kinds. */
export function ExperimentList({ chosen, changes }: { chosen: string | null; changes: number }) {
  const polling = { dependsOn: [chosen, changes], refetchInterval: POLL_MS, placeholderData: keepPreviousData }
  const { data, error } = useApi('GET /api/experiments', { query: {} }, polling)
  const heads = data?.experiments
  const drafts = newestFirst(experimentDrafts.useAll())
  const small = useMedia('(max-width: 1023px)')
  const list = (
    <>
      {error && <Notice bad>{error}</Notice>}
      <ul aria-label="Stored experiments" className="min-h-0 space-y-0.5 overflow-auto">
        {drafts.map(([id, { design }]) => (
          <Item
            key={id}
            href={experimentAddress({ draft: id })}
            current={id === chosen}
            name={design.name ?? 'New experiment'}
            lines={[`Draft · ${design.command ? 'Your own program' : design.scenario.name}`]}
          />
        ))}
        {heads?.map(({ id, kind, name, about, outcome, createdAt, estimate, stop }) => (
          <Item
            key={id}
            href={experimentAddress({ id })}
            current={id === chosen}
            name={name}
            lines={[
              `${kind === 'compare' ? 'Cost and success' : 'Selection trial'} · ${plural(estimate.trials, 'attempt')}`,
              ...[outcome, about].filter((line) => line !== undefined),
              `${formatMoment(createdAt)}${stop?.reason === 'finished' ? '' : ` · ${stop ? STOP_WORDS[stop.reason] : 'Running'}`}`,
            ]}
          />
        ))}
      </ul>
      {heads?.length === 0 && <p className="px-2 text-xs text-muted">Experiments that you run are kept here.</p>}
    </>
  )
  return small ? (
    <Fold key={chosen} title="Stored experiments" aside={heads && formatCount(heads.length)}>
      {list}
    </Fold>
  ) : (
    list
  )
}
