import { useRouter } from 'next/navigation'
import type { MouseEvent } from 'react'
import { call } from '@/components/api/call'
import { placeOf, Snippet } from '@/components/run/search/snippet'
import { STOP_REASONS } from '@/components/run/steps/stop-reasons'
import { runAddress } from '@/components/state/run/address'
import { Chip } from '@/components/ui/chip'
import { formatMoment } from '@/components/ui/format-moment'
import { Link } from '@/components/ui/link'
import { formatCount } from '@/lib/base/format'
import { costWords } from '@/lib/cost/prices/price-words'
import type { Hit } from '@/lib/engine/answer-schemas'
import type { RunListing } from '@/lib/trace/listing/listing'

export const WIDE = 'max-xl:hidden'
export const MEDIUM = 'max-lg:hidden'
export const NARROW = 'max-sm:hidden'
export const CHECKBOX = 'block size-4 cursor-pointer accent-ink'

interface RowProps {
  run: RunListing
  /** The search, and where it matched once that is known. */
  q?: string
  hit?: Hit
  selected: boolean
  onSelect: (selected: boolean) => void
}

export function RunListRow({ run, q, hit, selected, onSelect }: RowProps) {
  const router = useRouter()
  const title = run.title || 'Untitled'
  const origin = run.service ?? run.scenario
  async function openOnHit(event: MouseEvent) {
    if (!q || hit || event.metaKey || event.ctrlKey || event.shiftKey) return
    event.preventDefault()
    const input = { params: { id: run.id }, query: { q } }
    const found = await call('GET /api/runs/{id}/search', input).catch(() => undefined)
    router.push(runAddress(run.id, found?.best?.step))
  }
  return (
    <tr className={`align-top whitespace-nowrap ${selected ? 'bg-raised' : 'hover:bg-sunken'}`}>
      <td className="pt-2! pr-0!">
        <input
          type="checkbox"
          aria-label={`Select “${title}”`}
          className={CHECKBOX}
          checked={selected}
          onChange={({ target }) => onSelect(target.checked)}
        />
      </td>
      <td className="w-full max-w-0">
        <Link
          href={runAddress(run.id, hit?.step)}
          className="block w-fit max-w-full truncate font-medium hover:underline"
          onClick={openOnHit}
        >
          {title}
        </Link>
        {q && (
          <p className="mt-0.5 min-h-lh w-[min(80vw,70rem)] truncate text-xs text-muted">
            {hit && (
              <>
                {placeOf(hit)}: <Snippet hit={hit} />
              </>
            )}
          </p>
        )}
      </td>
      <td className="normal-nums">
        {run.stopReason ? (
          <Chip tone={STOP_REASONS[run.stopReason].tone}>{run.stopReason}</Chip>
        ) : run.status === 'stopped' ? (
          <Chip title="The trace does not say how it ended">unknown</Chip>
        ) : (
          <Chip tone="info">{run.status}</Chip>
        )}
      </td>
      <td className={`max-w-44 truncate normal-nums ${MEDIUM}`}>
        {run.forkOf && (
          <span title="Its figures leave out what it copied from the original" className="text-xs text-muted">
            fork of{' '}
          </span>
        )}
        {origin}
        {run.source !== 'turnscope' && run.source !== origin && (
          <span className="text-xs text-muted"> · {run.source}</span>
        )}
      </td>
      <td className={`max-w-52 truncate normal-nums text-muted ${WIDE}`}>{run.model}</td>
      <td className={`text-right ${WIDE}`}>{formatCount(run.modelCalls)}</td>
      <td className={`text-right ${WIDE}`}>{formatCount(run.toolCalls)}</td>
      <td className={`text-right ${MEDIUM}`}>
        {run.estimated && '≈ '}
        {formatCount(run.tokens)}
      </td>
      <td className={`text-right ${NARROW} ${run.example || run.costUsd === null ? 'text-muted' : ''}`}>
        {run.example && run.costUsd !== null ? (
          <span className="text-xs">example </span>
        ) : run.estimated && run.costUsd ? (
          '≈ '
        ) : (
          ''
        )}
        {costWords(run)}
      </td>
      <td className={`text-muted ${NARROW}`}>
        {run.untimed && <span className="text-xs">imported </span>}
        {formatMoment(run.createdAt)}
      </td>
    </tr>
  )
}
