import { type ComponentProps, type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { formatCount } from '@/lib/base/format'
import { type Bill, shareOf } from '@/lib/cost/bill'
import { formatShare, hasMoney } from '@/lib/cost/bill-words'
import type { Amount } from '@/lib/cost/call-bill'
import { costWords } from '@/lib/cost/prices/price-words'

const PAGE = 50

interface Row {
  name: ReactNode
  amount: Amount
  /** One for each of `columns`. */
  figures?: ReactNode[]
  action?: ReactNode
  props?: ComponentProps<'tr'>
}

interface TableProps<Item> {
  label: string
  bill: Bill
  /** The heading of the names, then those of the rows' own figures. */
  columns: [name: string, ...figures: string[]]
  items: readonly Item[]
  rowOf: (item: Item) => Row
}

/** Things with their tokens, money and share of a run. */
export function AmountTable<Item>({ label, bill, columns: [name, ...columns], items, rowOf }: TableProps<Item>) {
  const [shown, setShown] = useState(PAGE)
  const money = hasMoney(bill)
  const rows = items.slice(0, shown).map(rowOf)
  const actions = rows.some(({ action }) => action !== undefined)
  return (
    <>
      <table
        aria-label={label}
        className="data-table text-right text-xs whitespace-nowrap [&_:is(td,th)]:h-6 [&_:is(td,th)]:px-1.5 [&_:is(td,th)]:py-0"
      >
        <thead>
          <tr>
            <th className="w-full min-w-28 text-left">{name}</th>
            {[...columns, `${bill.estimated ? '≈ ' : ''}Tokens`, ...(money ? ['Cost'] : []), 'Share'].map((column) => (
              <th key={column}>{column}</th>
            ))}
            {actions && (
              <th>
                <span className="sr-only">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, amount, figures = [], action, props }, index) => (
            <tr key={index} {...props}>
              <td className="max-w-0 truncate text-left">{name}</td>
              {figures.map((figure, column) => (
                <td key={column}>{figure}</td>
              ))}
              <td>{formatCount(amount.tokens)}</td>
              {money && <td>{costWords(amount)}</td>}
              <td>{formatShare(shareOf(amount, bill))}</td>
              {actions && <td>{action}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {items.length > shown && (
        <Button small look="quiet" className="my-1" onClick={() => setShown(shown * 4)}>
          Show more of the other {formatCount(items.length - shown)}
        </Button>
      )}
    </>
  )
}
