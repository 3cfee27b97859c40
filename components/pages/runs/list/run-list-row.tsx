import { useRouter } from 'next/navigation'
import type { MouseEvent } from 'react'
import { call } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { MarkButton } from '@/components/run/marks/mark-button'
import { placeOf, Snippet } from '@/components/run/search/snippet'
import { runAddress } from '@/components/state/run/address'
import { Link } from '@/components/ui/link'
import type { RowProps } from '@/components/ui/long-list'
import type { Column } from './columns'
import { type ListQuery, RUNS_PER_PAGE, useRunPage } from './use-run-page'
import type { Selection } from './use-selection'

export const CHECKBOX = 'block size-4 cursor-pointer'

/** In pixels. A search adds a line for where it matched. */
export const rowHeightOf = ({ q }: ListQuery): number => (q?.trim() ? 47 : 29)

interface RunRowProps {
  query: ListQuery
  index: number
  row: RowProps
  columns: Column[]
  selection: Selection
}

export function RunListRow({ query, index, row, columns, selection }: RunRowProps) {
  const router = useRouter()
  const q = query.q?.trim()
  const { data: page, error, stale } = useRunPage(query, index)
  const ids = page?.runs.map(({ id }) => id) ?? []
  const found = useApi('POST /api/runs/hits', q && !stale ? { body: { q, ids } } : null, { staleTime: Infinity })
  const run = page?.runs[index % RUNS_PER_PAGE]
  const style = { height: rowHeightOf(query) }
  if (!run)
    return (
      <tr {...row} style={style}>
        <td colSpan={3} className="text-muted">
          {error ?? 'Loading…'}
        </td>
      </tr>
    )

  const { id, mark } = run
  const title = run.title || 'Untitled'
  const hit = found.data?.hits.find((each) => each.id === id)
  const isSelected = selection.has(id)
  async function openOnHit(event: MouseEvent) {
    if (!q || hit || event.metaKey || event.ctrlKey || event.shiftKey) return
    event.preventDefault()
    const best = await call('GET /api/runs/{id}/search', { params: { id }, query: { q } }).catch(() => undefined)
    router.push(runAddress(id, best?.best?.step))
  }
  return (
    <tr
      {...row}
      style={style}
      className={`group align-top whitespace-nowrap ${isSelected ? 'bg-raised' : 'hover:bg-sunken'}`}
    >
      <td className="pt-1.5! pr-0!">
        <input
          type="checkbox"
          aria-label={`Select “${title}”`}
          className={CHECKBOX}
          checked={isSelected}
          disabled={stale}
          onChange={({ target }) => selection.toggle(run, target.checked)}
        />
      </td>
      <td className="py-0!">
        <MarkButton
          run={run}
          className={`-ml-1.5 flex! ${mark ? '' : 'opacity-35 group-hover:opacity-100 focus-visible:opacity-100'}`}
        />
      </td>
      <td>
        <p className="truncate">
          <Link
            href={runAddress(id, hit?.step)}
            title={title}
            className="font-medium normal-nums hover:underline"
            onClick={openOnHit}
          >
            {title}
          </Link>
          {mark?.note && (
            <span title={mark.note} className="text-muted">
              {' '}
              · {mark.note}
            </span>
          )}
        </p>
        {q && (
          <p className="mt-0.5 w-[min(70vw,70rem)] truncate text-xs text-muted">
            {hit && (
              <>
                {placeOf(hit)}: <Snippet hit={hit} />
              </>
            )}
          </p>
        )}
      </td>
      {columns.map(({ name, className = '', cell }) => (
        <td key={name} className={className.includes('text-right') ? className : `truncate ${className}`}>
          {cell(run)}
        </td>
      ))}
    </tr>
  )
}
