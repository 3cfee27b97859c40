import { useMemo } from 'react'
import { useAction } from '@/components/api/use-action'
import { usePeople } from '@/components/state/people'
import { useFilter, useRunsView } from '@/components/state/run-filter'
import { LongList } from '@/components/ui/long-list'
import { Notice } from '@/components/ui/notice'
import { formatCount, plural } from '@/lib/base/format'
import type { Overview } from '@/lib/engine/answer-schemas'
import type { RunPage } from '@/lib/trace/listing/listing'
import { BY_OWNER } from '@/lib/trace/listing/spend'
import { CsvButton } from '@/components/run/export/csv-button'
import { runRows } from './run-rows'
import { columnsOf, SortHeading } from './columns'
import { CHECKBOX, rowHeightOf, RunListRow } from './run-list-row'
import { SelectionActions } from './selection-actions'
import type { ListQuery } from './use-run-page'
import { useSelection } from './use-selection'

interface ListProps {
  query: ListQuery
  /** The first. */
  page: RunPage
  /** The rows are still those of an earlier filter or order. */
  stale: boolean
  /** Undefined until the overview of the current filter has loaded. */
  overview?: Overview
  /** Some run is at the example price, whose words need a wider column. */
  hasExample: boolean
}

export function RunList({ query, page, stale, overview, hasExample }: ListProps) {
  const { runs, atLeast } = page
  const total = Math.max(page.total ?? 0, atLeast ? (overview?.runs ?? 0) : 0)
  const counted = `${atLeast && !overview ? 'At least ' : ''}${plural(total, 'run')}`
  const filter = useFilter()
  const [{ by = 'model' }] = useRunsView()
  const people = usePeople()
  const columns = columnsOf(['model', 'tool', 'service', BY_OWNER].includes(by) ? undefined : by, hasExample, people)
  const places = useMemo(() => Array.from({ length: total }, (_, index) => index), [total])
  const selection = useSelection()
  const { count, choose } = selection
  const deleting = useAction()
  const making = useAction()
  const problem = deleting.error ?? making.error
  const isWhole = runs.length === total
  const all = isWhole ? { ticked: runs } : { ticked: [], all: overview }

  return (
    <section aria-label="List" aria-busy={stale}>
      <div className="sticky top-0 z-10 flex min-h-9 flex-wrap items-center gap-x-2 bg-surface pl-3">
        <output className="mr-1 font-medium">
          {deleting.busy ? 'Deleting…' : count > 0 ? `${formatCount(count)} selected` : !stale && counted}
        </output>
        {count > 0 && <SelectionActions {...{ selection, deleting, making }} />}
        <span className="flex-1" />
        <CsvButton name="runs" rows={() => runRows(filter, people)} />
      </div>
      {problem && <Notice bad>{problem}</Notice>}
      <table
        aria-label="Runs"
        aria-rowcount={total + 1}
        className="data-table table-fixed [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1 [&_:is(td,th):first-child]:pl-3 [&_th]:top-9 [&_th]:z-10"
      >
        <thead>
          <tr>
            <th className="w-7 pr-0!">
              <span className="sr-only">Selected</span>
              <input
                type="checkbox"
                aria-label="Select all"
                ref={(box) => void (box && (box.indeterminate = count > 0 && count < total))}
                className={CHECKBOX}
                disabled={stale || !(isWhole || overview)}
                checked={count > 0}
                onChange={({ target }) => choose(target.checked ? all : { ticked: [] })}
              />
            </th>
            <SortHeading sort="mark" name="Mark" width={42} className="pr-0!" />
            <SortHeading sort="title" name="First message" />
            {columns.map((column) => (
              <SortHeading key={column.name} {...column} />
            ))}
          </tr>
        </thead>
        <LongList key={rowHeightOf(query)} as="tbody" items={places} rowHeight={rowHeightOf(query)}>
          {(index, row) => <RunListRow {...{ query, index, row, columns, selection }} />}
        </LongList>
      </table>
    </section>
  )
}
