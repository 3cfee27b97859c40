import type { ComponentProps, ReactNode } from 'react'
import { LongList } from '@/components/ui/long-list'
import { type Heading, rightAligned, TableHead } from '@/components/ui/table-head'
import { formatCount } from '@/lib/base/format'
import { type Bill, shareOf } from '@/lib/cost/bill'
import { formatShare, hasMoney } from '@/lib/cost/bill-words'
import type { Amount } from '@/lib/cost/call-bill'
import { costWords } from '@/lib/cost/prices/price-words'

const ACTIONS = <span className="sr-only">Actions</span>

interface Row {
  name: ReactNode
  amount: Amount
  /** One for each of `columns`. */
  figures?: ReactNode[]
  /** Every row has one, or none has. */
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
  const money = hasMoney(bill)
  const actions = items.slice(0, 1).some((item) => rowOf(item).action !== undefined)
  const headings: Heading[] = [[name, 'w-full min-w-28 text-left'], ...columns, `${bill.estimated ? '≈ ' : ''}Tokens`]
  if (money) headings.push('Cost')
  headings.push('Share')
  if (actions) headings.push(rightAligned(ACTIONS))
  return (
    <table
      aria-label={label}
      aria-rowcount={items.length + 1}
      className="data-table text-right text-xs whitespace-nowrap [&_:is(td,th)]:h-6 [&_:is(td,th)]:px-1.5 [&_:is(td,th)]:py-0"
    >
      <TableHead headings={headings} />
      <LongList as="tbody" items={items} rowHeight={24}>
        {(item, row) => {
          const { name, amount, figures = [], action, props } = rowOf(item)
          return (
            <tr {...row} {...props}>
              <td className="max-w-0 truncate text-left">{name}</td>
              {figures.map((figure, column) => (
                <td key={column}>{figure}</td>
              ))}
              <td>{formatCount(amount.tokens)}</td>
              {money && <td>{costWords(amount)}</td>}
              <td>{formatShare(shareOf(amount, bill))}</td>
              {actions && <td>{action}</td>}
            </tr>
          )
        }}
      </LongList>
    </table>
  )
}
