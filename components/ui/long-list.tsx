import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import clsx from 'clsx'
import { type AriaAttributes, Fragment, type ReactNode, useEffect, useLayoutEffect, useState } from 'react'

/** A list this short is rendered whole, so that the browser's search finds all of it. */
const MOST_WHOLE = 50
/** Rows beyond each edge, so that Tab always has a next one to go to. */
const OVERSCAN = 8
const ROW_TAGS = { ol: 'li', ul: 'li', tbody: 'tr', div: 'div' } as const

/** To be spread on the row's element. */
export interface RowProps extends AriaAttributes {
  ref: (row: Element | null) => void
  'data-index': number
  onFocusCapture: () => void
}

interface LongListProps<Item> {
  /** The table around a `tbody` has one heading row, and gives its own `aria-rowcount`. */
  as?: keyof typeof ROW_TAGS
  label?: string
  className?: string
  items: readonly Item[]
  /** In pixels, for rows that have not been measured yet. A row's margins are not measured, so space rows by padding. */
  rowHeight: number
  keyOf?: (item: Item, index: number) => string | number
  /** The index of a row to bring into view, unless the person is working in the list. It may be missed if `rowHeight` is too high. */
  reveal?: number
  children: (item: Item, row: RowProps, index: number) => ReactNode
}

const scrollerOf = ({ parentElement: parent }: Element): Element | null =>
  !parent || getComputedStyle(parent).overflowY === 'auto' ? parent : scrollerOf(parent)

/** Renders the rows that are in view of whatever scrolls around it, and the row that last had the focus. */
export function LongList<Item>(props: LongListProps<Item>) {
  const { as: List = 'ul', label, className, items, rowHeight, keyOf, reveal, children } = props
  const [list, setList] = useState<HTMLElement | null>(null)
  const [scroller, setScroller] = useState<Element | null>(null)
  const [scrollMargin, setScrollMargin] = useState(0)
  const [focused, setFocused] = useState(-1)
  const count = items.length
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is memoised by the React Compiler.
  const virtualizer = useVirtualizer({
    count,
    scrollMargin,
    overscan: OVERSCAN,
    useFlushSync: false,
    getScrollElement: () => scroller,
    initialOffset: () => scroller?.scrollTop ?? 0,
    enabled: scroller !== null,
    estimateSize: () => rowHeight,
    rangeExtractor(range) {
      if (count <= MOST_WHOLE) return [...items.keys()]
      const kept = [focused - 1, focused, focused + 1].filter((index) => index >= 0 && index < count)
      return [...new Set([...defaultRangeExtractor(range), ...kept])].toSorted((a, b) => a - b)
    },
  })
  // oxlint-disable-next-line react/exhaustive-deps -- What is above the list may have changed its height at any render.
  useLayoutEffect(() => {
    const around = list && scrollerOf(list)
    if (!around) return
    const top = list.getBoundingClientRect().top - around.getBoundingClientRect().top + around.scrollTop
    setScroller(around)
    if (Math.abs(top - scrollMargin) > 1) setScrollMargin(top)
  })
  useEffect(() => {
    if (reveal !== undefined && scroller && !list?.contains(document.activeElement)) virtualizer.scrollToIndex(reveal)
  }, [reveal, list, scroller, virtualizer])

  const Row = ROW_TAGS[List]
  const spacer = (height: number) => height >= 1 && <Row aria-hidden style={{ height }} />
  const placeOf = (index: number): AriaAttributes =>
    Row === 'li'
      ? { 'aria-posinset': index + 1, 'aria-setsize': count }
      : { 'aria-rowindex': Row === 'tr' ? index + 2 : undefined }
  const rows = virtualizer.getVirtualItems()
  return (
    <List ref={setList} aria-label={label} className={clsx('[overflow-anchor:none]', className)}>
      {rows.map(({ index, start }, place) => {
        const item = items[index]
        const row = { ref: virtualizer.measureElement, 'data-index': index, ...placeOf(index) }
        return (
          item !== undefined && (
            <Fragment key={keyOf?.(item, index) ?? index}>
              {spacer(start - (rows[place - 1]?.end ?? scrollMargin))}
              {children(item, { ...row, onFocusCapture: () => setFocused(index) }, index)}
            </Fragment>
          )
        )
      })}
      {spacer(virtualizer.getTotalSize() + scrollMargin - (rows.at(-1)?.end ?? scrollMargin))}
    </List>
  )
}
