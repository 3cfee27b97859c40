import { type KeyboardEvent, useRef } from 'react'
import { useApi } from '@/components/api/queries'
import { shownNode } from '@/components/state/run/run-store'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { Dialog } from '@/components/ui/dialog'
import { TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { formatCount, plural } from '@/lib/base/format'
import type { Found } from '@/lib/engine/answer-schemas'
import { MOST_SEARCH_CHARS } from '@/lib/trace/listing/filter-parts'
import { placeOf, Snippet } from './snippet'

const QUIET_MS = 150

interface FindProps {
  id: string
  query: string
  onQuery: (query: string) => void
  onClose: () => void
}

function statusOf(query: string, found: Found | undefined): string {
  if (!query) return 'Searches messages, answers, tool calls and whole results, however long.'
  if (!found) return 'Searching…'
  if (found.total === 0) return 'No step holds all of that. Try fewer words.'
  return `${found.total > found.hits.length ? `The first ${formatCount(found.hits.length)} of ` : ''}${plural(found.total, 'step')}`
}

export function FindDialog({ id, query, onQuery, onClose }: FindProps) {
  const { inspect } = useRunView()
  const q = query.trim()
  const input = q ? { params: { id }, query: { q } } : null
  const { data, error } = useApi('GET /api/runs/{id}/search', input, { debounceMs: QUIET_MS })
  const shown = useRunState(shownNode)
  const layout = useRunState((state) => state.layout)
  const list = useRef<HTMLUListElement>(null)
  const open = (step: string) => {
    onClose()
    inspect(step)
  }
  function onKeyDown(event: KeyboardEvent) {
    const hits = data?.hits ?? []
    const buttons = [...(list.current?.querySelectorAll('button') ?? [])]
    const at = buttons.findIndex((button) => button === event.target)
    // Pressed again on a hit, Enter goes on to the next.
    const next = hits[(hits.findIndex(({ step }) => step === shown?.id) + 1) % hits.length]
    if (event.key === 'Enter' && at < 0 && next) open(next.step)
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp')
      buttons[at + (event.key === 'ArrowUp' ? -1 : 1)]?.focus()
    else return
    event.preventDefault()
  }
  return (
    <Dialog wide title="Find in this run" onClose={onClose}>
      <TextField
        bare
        label="Words to find"
        maxLength={MOST_SEARCH_CHARS}
        value={query}
        onChange={onQuery}
        onFocus={({ target }) => target.select()}
        onKeyDown={onKeyDown}
      />
      {error ? <Notice bad>{error}</Notice> : <output className="block text-xs text-muted">{statusOf(q, data)}</output>}
      <ul ref={list} className="-mx-2 empty:hidden">
        {data?.hits.map((hit) => {
          const node = layout?.byId.get(hit.step)
          return (
            <li key={hit.step}>
              <button
                type="button"
                aria-current={hit.step === shown?.id}
                className="block w-full rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-raised aria-[current=true]:bg-raised"
                onClick={() => open(hit.step)}
                onKeyDown={onKeyDown}
              >
                <span className="block truncate text-xs text-muted">
                  {node && `Step ${formatCount(node.index + 1)} · `}
                  {placeOf(hit)}
                </span>
                <span className="line-clamp-2 wrap-anywhere">
                  <Snippet hit={hit} />
                </span>
              </button>
            </li>
          )
        })}
      </ul>
    </Dialog>
  )
}
