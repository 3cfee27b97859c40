import { Columns2, Trash2 } from 'lucide-react'
import { useRef, useState } from 'react'
import { call } from '@/components/api/call'
import { refetch, useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { listAddress, searchOf, useFilter } from '@/components/state/run-filter'
import { diffAddress } from '@/components/state/run/address'
import { Button } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Link } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { type Heading, TableHead } from '@/components/ui/table-head'
import { formatCount, plural } from '@/lib/base/format'
import type { Overview } from '@/lib/engine/answer-schemas'
import type { RunPage } from '@/lib/trace/listing/listing'
import type { RunSelection } from '@/lib/engine/runs/runs'
import { CsvButton } from './csv-button'
import { runRows } from './csv-rows'
import { KeptCopies } from './kept-copies'
import { CHECKBOX, MEDIUM, NARROW, RunListRow, WIDE } from './run-list-row'

const COLUMNS: Heading[] = [
  'First message',
  'Stop reason',
  ['Scenario or service', MEDIUM],
  ['Model', WIDE],
  ['Model calls', `text-right ${WIDE}`],
  ['Tool calls', `text-right ${WIDE}`],
  ['Tokens', `text-right ${MEDIUM}`],
  ['Cost', `text-right ${NARROW}`],
  ['Started', NARROW],
]

const LINK_BUTTON =
  'inline-flex h-6.5 items-center gap-1.5 rounded-md border bg-surface px-2 text-xs font-medium hover:bg-raised'

/** Some runs by id, or all that matched when the overview was made. */
type Selection = { ids: string[]; all?: Pick<Overview, 'runs' | 'version'> }

interface ListProps {
  page: RunPage
  /** The rows are still those of an earlier filter or page. */
  stale: boolean
  isFirst: boolean
  /** Undefined until the overview of the current filter has loaded. */
  overview?: Overview
}

export function RunList({ page: { runs, next }, stale, isFirst, overview }: ListProps) {
  const filter = useFilter()
  const q = filter.q?.trim()
  const [chosen, setChosen] = useState<Selection & { query?: string }>({ ids: [] })
  // Another filter may hide what was selected, and nothing unseen should be deleted.
  const { ids, all }: Selection = chosen.query === searchOf(filter) ? chosen : { ids: [] }
  const choose = (selection: Selection) => setChosen({ ...selection, query: searchOf(filter) })
  const shown = runs.map(({ id }) => id)
  const found = useApi('POST /api/runs/hits', q && !stale ? { body: { q, ids: shown } } : null)

  const top = useRef<HTMLElement>(null)
  const turning = { scroll: false, className: LINK_BUTTON, onClick: () => top.current?.scrollIntoView() }
  const deleting = useAction()
  const count = all?.runs ?? ids.length
  const isSelected = (id: string) => all !== undefined || ids.includes(id)
  const toggle = (some: string[], on: boolean) => {
    const others = (all ? shown : ids).filter((id) => !some.includes(id))
    choose({ ids: on ? [...others, ...some] : others })
  }
  const selection: RunSelection = all ? { filter, upTo: all.version } : { ids }
  async function remove() {
    await call('DELETE /api/runs', { body: selection })
    choose({ ids: [] })
    await refetch('GET /api/runs/version')
  }

  const selectPage = (
    <>
      <span className="sr-only">Selected</span>
      <input
        type="checkbox"
        aria-label="Select this page"
        className={CHECKBOX}
        disabled={stale}
        checked={shown.length > 0 && shown.every(isSelected)}
        onChange={({ target }) => toggle(shown, target.checked)}
      />
    </>
  )
  return (
    <section ref={top} aria-label="List" aria-busy={stale}>
      <div className="sticky top-0 z-10 flex min-h-9 flex-wrap items-center gap-x-2 bg-surface pl-3">
        <output className="mr-1 font-medium">
          {deleting.busy
            ? 'Deleting…'
            : count > 0
              ? `${formatCount(count)} selected`
              : overview && plural(overview.runs, 'run')}
        </output>
        {!all && ids.length === 2 && (
          <Link href={diffAddress(ids[0] ?? '', ids[1])} className={LINK_BUTTON}>
            <Columns2 size={13} /> Diff
          </Link>
        )}
        {count > 0 && (
          <ConfirmButton
            small
            icon={Trash2}
            disabled={deleting.busy}
            verb={`Delete ${plural(count, 'run')}`}
            question={`Delete ${plural(count, 'run')}?`}
            detail={`${all ? `This is every run ${searchOf(filter) ? 'that matches the filter' : 'in the list'}. ` : ''}Events and audit trails will be gone for good.`}
            more={<KeptCopies selection={selection} />}
            onConfirm={() => deleting.attempt(remove)}
          >
            Delete
          </ConfirmButton>
        )}
        {count > 0 && overview && !all && overview.runs > count && (
          <Button small look="quiet" onClick={() => choose({ ids, all: overview })}>
            Select all {formatCount(overview.runs)}
          </Button>
        )}
        <span className="flex-1" />
        <CsvButton name="runs" rows={() => runRows(filter)} />
      </div>
      {deleting.error && <Notice bad>{deleting.error}</Notice>}
      <table aria-label="Runs" className="data-table [&_th]:top-9">
        <TableHead headings={[[selectPage, 'pr-0!'], ...COLUMNS]} />
        <tbody>
          {runs.map((run) => (
            <RunListRow
              key={run.id}
              run={run}
              q={q}
              hit={found.data?.hits.find(({ id }) => id === run.id)}
              selected={isSelected(run.id)}
              onSelect={(on) => toggle([run.id], on)}
            />
          ))}
        </tbody>
      </table>
      <nav aria-label="Pages of runs" className="flex justify-end gap-2 px-3 pt-3">
        {!isFirst && (
          <Link href={listAddress(filter)} {...turning}>
            Newest
          </Link>
        )}
        {next && (
          <Link href={listAddress({ ...filter, before: next })} {...turning}>
            Older
          </Link>
        )}
      </nav>
    </section>
  )
}
