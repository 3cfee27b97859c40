import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react'

const ROW_HEIGHT = 24
/** Rows beyond each edge, so that Tab always has a next one to go to. */
const SPARE = 4

interface RowsProps<Item> {
  label: string
  items: readonly Item[]
  /** The index of a row to bring into view, unless the person is working in the list. */
  reveal?: number
  children: (item: Item, index: number) => ReactNode
}

/** A list that fills its place and renders only the rows in view. */
export function Rows<Item>({ label, items, reveal, children }: RowsProps<Item>) {
  const scroller = useRef<HTMLDivElement>(null)
  const [top, setTop] = useState(0)
  const [fitting, setFitting] = useState(0)
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setFitting(Math.ceil((entry?.contentRect.height ?? 0) / ROW_HEIGHT)),
    )
    if (scroller.current) observer.observe(scroller.current)
    return () => observer.disconnect()
  }, [])
  useEffect(() => {
    const list = scroller.current
    if (!list || reveal === undefined || list.contains(document.activeElement)) return
    const start = reveal * ROW_HEIGHT
    list.scrollTo({ top: Math.min(start, Math.max(list.scrollTop, start + ROW_HEIGHT - list.clientHeight)) })
  }, [reveal])

  const first = Math.max(0, top - SPARE)
  return (
    <div
      ref={scroller}
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      className="min-h-12 flex-1 basis-0 overflow-x-hidden overflow-y-auto px-2 [overflow-anchor:none]"
    >
      <ol
        aria-label={label}
        style={{ height: items.length * ROW_HEIGHT, paddingTop: Math.min(first, items.length) * ROW_HEIGHT }}
      >
        {items.slice(first, top + fitting + SPARE).map((item, offset) => (
          <li
            key={first + offset}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
            style={{ height: ROW_HEIGHT }}
          >
            {children(item, first + offset)}
          </li>
        ))}
      </ol>
    </div>
  )
}

export const ROW =
  'flex size-full items-center gap-2 rounded px-1.5 text-left text-xs whitespace-nowrap tabular-nums -outline-offset-2 hover:bg-raised aria-[current]:bg-raised'
