import clsx from 'clsx'
import { ArrowDown, ArrowUp } from 'lucide-react'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { CELLS } from './call-line'
import type { Column } from './table-lines'

const HEADS: { column: Column; name: string; note?: string; isFigure?: boolean }[] = [
  { column: 'tool', name: 'Tool' },
  { column: 'argument', name: 'Argument' },
  { column: 'outcome', name: 'Outcome' },
  { column: 'size', name: 'Size', note: 'Tokens in one send of the observation', isFigure: true },
  { column: 'sends', name: 'Sends', note: 'How many model calls carried it', isFigure: true },
  {
    column: 'cost',
    name: 'Cost',
    note: 'Its arguments and observation over all their sends, with any sub-agent',
    isFigure: true,
  },
  { column: 'time', name: 'Time', isFigure: true },
]

export const HEAD_HEIGHT = 24

/** A press sorts, a second turns the order round, and a third goes back to the run's own. */
export function ColumnHeads({ money, estimated }: { money: boolean; estimated?: boolean }) {
  const { changeTable } = useRunView()
  const sort = useRunState((state) => state.table.sort)
  return (
    <div
      role="row"
      aria-rowindex={1}
      style={{ height: HEAD_HEIGHT }}
      className="sticky top-0 z-10 flex items-center gap-2 border-b bg-surface pr-3 pl-1 font-medium text-muted"
    >
      {HEADS.map(({ column, name, note, isFigure }) => {
        const orders = isFigure ? [`-${column}`, column, ''] : [column, `-${column}`, '']
        const order = sort === column ? 'ascending' : sort === `-${column}` ? 'descending' : undefined
        const Icon = order === 'ascending' ? ArrowUp : ArrowDown
        return (
          <div key={column} role="columnheader" aria-sort={order} className={CELLS[column]}>
            <button
              type="button"
              title={note}
              onClick={() => changeTable({ sort: orders[order ? orders.indexOf(sort) + 1 : 0] })}
              className={clsx(
                'flex h-6 w-full items-center -outline-offset-2 hover:text-ink',
                isFigure && 'justify-end',
                column === 'tool' && 'pl-4',
                order && 'text-ink',
              )}
            >
              {order && <Icon size={11} className="shrink-0" />}
              {column === 'cost' ? `${estimated ? '≈ ' : ''}${money ? name : 'Tokens'}` : name}
            </button>
          </div>
        )
      })}
    </div>
  )
}
