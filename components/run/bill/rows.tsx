import type { ReactNode } from 'react'
import { LongList } from '@/components/ui/long-list'

interface RowsProps<Item> {
  label: string
  items: readonly Item[]
  /** The index of a row to bring into view, unless the person is working in the list. */
  reveal?: number
  children: (item: Item, index: number) => ReactNode
}

/** A list that fills its place and renders only the rows in view. */
export const Rows = <Item,>({ children, ...list }: RowsProps<Item>) => (
  <div className="min-h-12 flex-1 basis-0 overflow-x-hidden overflow-y-auto px-2">
    <LongList as="ol" rowHeight={24} {...list}>
      {(item, row, index) => (
        <li className="h-[24px]" {...row}>
          {children(item, index)}
        </li>
      )}
    </LongList>
  </div>
)

export const ROW =
  'flex size-full items-center gap-2 rounded px-1.5 text-left text-xs whitespace-nowrap tabular-nums -outline-offset-2 hover:bg-raised aria-[current]:bg-raised'
