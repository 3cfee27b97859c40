import { useMemo, useState } from 'react'
import type { Billed } from '@/components/state/run/bill-store'
import { useLit, useRunState } from '@/components/state/run/run-view'
import { kindColour, percent, Swatch } from '@/components/ui/charts/swatch'
import { formatCount, formatUsd } from '@/lib/base/format'
import type { Bill, ObservationBill } from '@/lib/cost/bill'
import { carriageWords, formatShare, hasMoney } from '@/lib/cost/bill-words'
import { KIND_LABELS, KINDS } from '@/lib/cost/call-bill'
import { CallBar } from './call-bar'
import { FindingList } from './finding-list'
import { Rows } from './rows'
import { RunColumns } from './run-columns'
import { mostOf } from './stack'
import { DeferralNote } from './deferral-note'

/** A run of more calls also gets a picture of the whole. */
const FEW_CALLS = 12

/** While an observation is lit, what it cost takes the place of the legend, so that the bars do not move. */
const Legend = ({ bill, lit }: { bill: Bill; lit?: ObservationBill }) => (
  <div className="relative mx-3.5 my-1 shrink-0 text-xs text-muted">
    <ul aria-label="Legend" className={`flex flex-wrap gap-x-2.5 ${lit ? 'invisible' : ''}`}>
      {KINDS.filter((kind) => bill.kinds[kind].tokens > 0).map((kind) => (
        <li key={kind}>
          <Swatch colour={kindColour(kind)} />
          {KIND_LABELS[kind]}
        </li>
      ))}
      {bill.cachedTokens > 0 && (
        <li>
          <Swatch hatched colour="var(--color-muted)" />
          Cached, {formatShare(bill.cachedTokens / (bill.tokens - bill.kinds.output.tokens))} of input
        </li>
      )}
    </ul>
    {lit && (
      <p className="absolute inset-0 overflow-hidden text-ink tabular-nums">
        <Swatch colour="var(--color-lit)" />
        <b className="font-semibold">{lit.call.request.name}</b> {carriageWords(lit)}
        {Boolean(lit.costUsd) && ` · ${formatUsd(lit.costUsd)}`} · {formatShare(lit.share)} of the run
      </p>
    )}
  </div>
)

export function BillTab({ billed }: { billed: Billed }) {
  const { bill } = billed
  const { calls, observations } = bill
  const lit = useLit(billed)
  const shared = useMemo(
    () => ({
      count: bill.calls.length,
      widest: mostOf(bill.calls, ({ tokens }) => tokens) || 1,
      money: hasMoney(bill),
    }),
    [bill],
  )

  // The bars follow the selected step, or the end of the run while there is none.
  const selected = useRunState((state) => state.selected)
  const [dragged, setDragged] = useState<{ selected?: string; index: number }>()
  const next = selected === undefined ? -1 : calls.findIndex(({ seq }) => seq >= Number.parseInt(selected))
  const wanted = dragged && dragged.selected === selected ? dragged.index : next
  const reveal = calls[wanted] ? wanted : calls.length - 1

  return (
    <div className="flex h-full flex-col @2xl:flex-row">
      <FindingList billed={billed} />
      <div className="flex min-h-0 min-w-0 flex-1 flex-col pt-1">
        {calls.length > FEW_CALLS && (
          <div className="relative mx-3.5 my-1 h-[28%] shrink-0 outline-call has-focus-visible:outline-2">
            <RunColumns calls={calls} lit={lit} />
            <span className="absolute inset-y-0 w-px bg-ink" style={{ left: percent((reveal + 0.5) / calls.length) }} />
            <span className="absolute top-0 left-1 rounded bg-surface/85 px-1 text-xs text-muted">
              All {formatCount(calls.length)} calls
            </span>
            <input
              type="range"
              aria-label="Go to call"
              min={1}
              max={calls.length}
              value={reveal + 1}
              onChange={({ target }) => setDragged({ selected, index: target.valueAsNumber - 1 })}
              className="absolute inset-0 size-full cursor-col-resize opacity-0"
            />
          </div>
        )}
        <Rows label="Model calls" items={calls} reveal={reveal}>
          {(call, index) => (
            <CallBar call={call} number={index + 1} observations={observations} lit={lit} {...shared} />
          )}
        </Rows>
        <DeferralNote bill={bill} />
        <Legend bill={bill} lit={lit} />
      </div>
    </div>
  )
}
