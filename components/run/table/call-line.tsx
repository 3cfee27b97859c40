import clsx from 'clsx'
import { ChevronRight } from 'lucide-react'
import { memo } from 'react'
import { shortCount } from '@/components/run/bill/carriage'
import { percent } from '@/components/ui/charts/swatch'
import { formatCount, formatMs, plural, preview } from '@/lib/base/format'
import { memoize } from '@/lib/base/memoize'
import { costWords } from '@/lib/cost/prices/price-words'
import type { MainArgument } from '@/lib/trace/words/main-argument'
import { type CallRow, callsIn } from './call-rows'
import { type Column, costOfRow, type TableLine } from './table-lines'

export const LINE_HEIGHT = 20
const INDENT = 10

export const CELLS: Record<Column, string> = {
  tool: 'flex max-w-[28%] min-w-29 shrink-0 items-center',
  argument: 'flex min-w-0 flex-1 items-center',
  outcome: 'w-15 shrink-0 truncate',
  size: 'w-12 shrink-0 text-right',
  sends: 'w-10 shrink-0 text-right @max-lg:hidden',
  cost: 'w-17 shrink-0 text-right',
  time: 'w-17 shrink-0 text-right @max-lg:hidden',
}

const COSTS: Record<CallRow['kind'], string> = {
  turn: 'What the model calls of this turn and its sub-agents cost. Later turns pay for its calls again',
  repeats: 'The arguments and observations of these calls, over every model call that carried them',
  agent: 'All that the sub-agent spent, and its task and result over every model call that carried them',
  call: 'Writing its arguments, and sending them and the observation with later model calls',
}

const fourPlaces = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', minimumFractionDigits: 4 })

/** With the same decimals on every line, the longer figure is the larger. */
const alignedUsd = (usd: number) => (usd > 0 && usd < 0.00005 ? '< $0.0001' : fourPlaces.format(usd))

const countsOf = memoize((row: CallRow) => {
  const calls = callsIn(row.rows)
  return { calls: calls.length, errors: calls.filter(({ failed }) => failed).length }
})

/** Where there is no room for all of a path, its folder gives way first. */
function Argument({ kind, text }: MainArgument) {
  const line = preview(text, 300)
  const cut = kind === 'path' ? line.search(/[/\\]?[^/\\]*[/\\]?[^/\\]*$/) : 0
  return (
    <span
      title={line}
      className={clsx('flex min-w-0 normal-nums [font-variant-ligatures:none]', kind === 'command' && 'font-mono')}
    >
      <span className="truncate text-muted">{line.slice(0, cut)}</span>
      <span className="max-w-full shrink-0 truncate">{line.slice(cut)}</span>
    </span>
  )
}

interface CallLineProps {
  id: string
  line: TableLine
  index: number
  isCurrent: boolean
  /** The run is rewound to before it. */
  toCome: boolean
  money: boolean
  /** The cost of the costliest call, which fills its cell's bar. */
  most: number
}

/** The grid takes its presses, so that a line is rendered again only when it changes. */
export const CallLine = memo(({ id, line, index, isCurrent, toCome, money, most }: CallLineProps) => {
  const { row, depth, open } = line
  const { kind, name, outcome, failed, size, sends, amount, ms } = row
  const { calls, errors } = countsOf(row)
  const hasBar = kind === 'call' || kind === 'agent'
  return (
    <div
      id={id}
      role="row"
      aria-rowindex={index + 2}
      aria-level={depth + 1}
      aria-expanded={open}
      aria-selected={isCurrent}
      style={{ top: index * LINE_HEIGHT, height: LINE_HEIGHT }}
      className={clsx(
        'absolute inset-x-0 flex cursor-default items-center gap-2 pr-3 pl-1',
        isCurrent
          ? 'bg-call/10 shadow-[inset_2px_0_var(--color-call)] -outline-offset-1 outline-call group-focus-visible:outline-1'
          : 'hover:bg-raised',
        kind === 'turn' && ['border-t', !isCurrent && 'bg-sunken'],
        !hasBar && 'font-medium',
        toCome && 'text-muted italic',
      )}
    >
      <div role="gridcell" title={name} className={CELLS.tool} style={{ paddingLeft: Math.min(depth, 8) * INDENT }}>
        <span aria-hidden data-fold={open} className="flex h-5 w-4 shrink-0 items-center justify-center text-muted">
          {open !== undefined && <ChevronRight size={12} className={clsx('cursor-pointer', open && 'rotate-90')} />}
        </span>
        <span className={clsx('truncate font-medium', kind === 'agent' && 'text-call')}>{name}</span>
        {kind === 'repeats' && <span className="pl-1 text-muted">× {formatCount(calls)}</span>}
      </div>
      <div role="gridcell" className={CELLS.argument}>
        <Argument {...row.argument} />
        {kind !== 'repeats' && calls > 0 && (
          <span className="shrink-0 pl-2 font-normal text-muted">{plural(calls, 'call')}</span>
        )}
      </div>
      <div
        role="gridcell"
        title={outcome}
        className={clsx(CELLS.outcome, failed || errors ? 'text-bad' : 'text-muted')}
      >
        {errors > 0 && !failed ? plural(errors, 'error') : outcome}
      </div>
      <div role="gridcell" className={CELLS.size}>
        {size !== null && shortCount(size)}
      </div>
      <div role="gridcell" className={clsx(CELLS.sends, 'text-muted')}>
        {kind === 'turn' ? amount && 'spent' : sends !== null && formatCount(sends)}
      </div>
      <div role="gridcell" title={COSTS[kind]} className={clsx(CELLS.cost, 'relative')}>
        {hasBar && (
          <span
            className="absolute inset-y-0 right-0 max-w-full rounded-xs bg-kind-observation/20"
            style={{ width: percent((costOfRow(row, money) ?? 0) / (most || 1)) }}
          />
        )}
        <span className="relative">
          {amount && (money ? costWords(amount, alignedUsd) : shortCount(amount.tokens))}
        </span>
      </div>
      <div role="gridcell" className={clsx(CELLS.time, 'text-muted')}>
        {ms !== null && formatMs(ms)}
      </div>
    </div>
  )
})
