import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useEffectEvent, useId, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { FollowButton } from '@/components/run/steps/follow-button'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { LinkButton } from '@/components/ui/button'
import type { Run } from '@/lib/trace/run'
import { CallLine, LINE_HEIGHT } from './call-line'
import { ColumnHeads, HEAD_HEIGHT } from './column-heads'
import { TableControls } from './table-controls'
import { linesOf } from './table-lines'
import { type CallRows, useCallRows } from './use-call-rows'
import { useCursor } from './use-cursor'

/** One line a call. Its filter goes in `controls`, a place in the toolbar. */
export function CallTable({ run, controls }: { run: Run; controls: Element | null }) {
  const rows = useCallRows(run)
  return rows ? <Grid {...rows} controls={controls} /> : <p className="m-auto text-muted">Loading the run…</p>
}

function Grid({ turns, count, money, most, estimated, events, controls }: CallRows & { controls: Element | null }) {
  const { changeTable } = useRunView()
  const table = useRunState((state) => state.table)
  const lines = useMemo(() => linesOf(turns, table, money), [turns, table, money])
  const { at, selected, setOpen, onKeyDown, onClick } = useCursor(turns, lines)
  const order = table.sort + table.find
  const shownEvents = useRunState(({ run }) => run?.events.length ?? 0)
  const id = useId()
  const grid = useRef<HTMLDivElement>(null)
  const [atEnd, setAtEnd] = useState(selected === undefined)
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is memoised by the React Compiler.
  const virtualizer = useVirtualizer({
    count: lines.length,
    estimateSize: () => LINE_HEIGHT,
    getScrollElement: () => grid.current,
    overscan: 10,
    scrollMargin: HEAD_HEIGHT,
    scrollPaddingStart: HEAD_HEIGHT,
    useFlushSync: false,
  })

  const toEnd = () => grid.current?.scrollTo({ top: grid.current.scrollHeight })
  const shown = virtualizer.getVirtualItems()
  const isRendered = shown.some(({ index }) => index === at)
  const reveal = useEffectEvent(
    () => at >= 0 && virtualizer.scrollToIndex(at, { align: isRendered ? 'auto' : 'center' }),
  )
  const keepUp = useEffectEvent(() => atEnd && !order && toEnd())
  const reorder = useEffectEvent(() => (order ? grid.current?.scrollTo({ top: 0 }) : reveal()))
  const current = lines[at]?.row.key
  useEffect(() => void (current && reveal()), [current])
  useEffect(() => void (order !== undefined && reorder()), [order])
  useLayoutEffect(() => void (events && keepUp()), [events])
  useEffect(() => void (document.activeElement === document.body && grid.current?.focus()), [])

  return (
    <div className="@container relative min-h-0 flex-1">
      {controls && createPortal(<TableControls {...{ turns, lines, count, money, setOpen }} />, controls)}
      <div
        ref={grid}
        role="treegrid"
        aria-label="Calls"
        aria-rowcount={lines.length + 1}
        aria-activedescendant={isRendered ? `${id}-${at}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onClick={onClick}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setAtEnd(scrollHeight - scrollTop - clientHeight < LINE_HEIGHT)
        }
        className="group size-full contain-strict overflow-auto text-xs whitespace-nowrap tabular-nums outline-none select-none"
      >
        <ColumnHeads money={money} estimated={estimated} />
        <div role="rowgroup" className="relative" style={{ height: lines.length * LINE_HEIGHT }}>
          {shown.map(({ index }) => {
            const line = lines[index]
            return (
              line && (
                <CallLine
                  key={line.row.key}
                  id={`${id}-${index}`}
                  {...{ line, index, money, most }}
                  isCurrent={index === at}
                  toCome={Number.parseInt(line.row.step) >= shownEvents}
                />
              )
            )
          })}
        </div>
      </div>
      {lines.length === 0 && (
        <p className="absolute inset-x-0 top-16 text-center text-muted">
          No call matches.{' '}
          <LinkButton onClick={() => changeTable({ find: '', sort: '' })}>Show the whole run</LinkButton>
        </p>
      )}
      {!order && !(atEnd && selected === undefined) && <FollowButton toEnd={toEnd} />}
    </div>
  )
}
