import { TrendingUp } from 'lucide-react'
import { STOP_REASONS } from '@/components/run/steps/stop-reasons'
import { FilterLink, useFilter } from '@/components/state/run-filter'
import { percent, Swatch } from '@/components/ui/charts/swatch'
import type { Tone } from '@/components/ui/chip'
import { formatCount, plural } from '@/lib/base/format'
import { mergeRows } from '@/lib/base/merge-rows'
import { sumOf } from '@/lib/base/sum'
import { formatShare } from '@/lib/cost/bill-words'
import type { Periods } from '@/lib/cost/stop-trend'
import { type CapRise, isCap, type StopRollup } from '@/lib/trace/listing/rollup'
import type { Overview } from '@/lib/engine/answer-schemas'
import type { StopReason } from '@/lib/trace/events'
import { timeRangeOf } from '@/lib/trace/listing/run-filter'
import { iso } from '@/lib/base/local-day'
import { periodStart } from '@/components/ui/charts/period-words'

/** From the foot of a bar to its top. */
const COLOURS: [Tone, string][] = [
  ['warn', 'color-mix(in oklab, var(--color-guard) 65%, var(--color-surface))'],
  ['bad', 'var(--color-kind-error)'],
  ['plain', 'var(--color-wire)'],
  ['good', 'color-mix(in oklab, var(--color-good) 35%, var(--color-surface))'],
]
const UNKNOWN_COLOUR = 'color-mix(in oklab, var(--color-wire) 40%, var(--color-surface))'

const isKnown = (reason: string): reason is StopReason => Object.hasOwn(STOP_REASONS, reason)

function lookOf(reason: string) {
  const known = isKnown(reason) && STOP_REASONS[reason]
  const order = COLOURS.findIndex(([tone]) => tone === (known ? known.tone : 'plain'))
  return { order, colour: known ? (COLOURS[order]?.[1] ?? '') : UNKNOWN_COLOUR, hatched: isCap(reason) }
}

const byReason = (stops: StopRollup[]) =>
  mergeRows(stops, ['reason'])
    .map(({ reason, turns }) => ({ reason, turns, ...lookOf(reason) }))
    .toSorted((a, b) => a.order - b.order || a.reason.localeCompare(b.reason))

const startOf = ({ start, ms }: Periods, period: number): string => periodStart(start + period * ms, ms)

/** The filter for the periods from `first` to `last`, within the current one. */
function useSpan({ start, ms }: Periods) {
  const { from, to } = timeRangeOf(useFilter())
  return (first: number, last = first) => ({
    from: iso(Math.max(from, start + first * ms)),
    to: iso(Math.min(to, start + (last + 1) * ms)),
  })
}

function Rise({ rise: { period, before, after, culprit }, periods }: { rise: CapRise; periods: Periods }) {
  const to = { from: useSpan(periods)(period).from, stop: 'cap' }
  return (
    <p role="note" className="flex gap-1.5 text-xs wrap-anywhere text-guard">
      <TrendingUp size={14} className="shrink-0" />
      <span>
        Since {startOf(periods, period)},{' '}
        <FilterLink to={to}>{formatShare(after.capped / after.turns)} of turns hit a cap</FilterLink>, up from{' '}
        {formatShare(before.capped / before.turns)}.{' '}
        {culprit ? (
          <FilterLink to={{ ...to, failed: culprit.tool }}>
            <b className="font-semibold">{culprit.tool}</b> failed in {formatCount(culprit.turns)} of those{' '}
            {formatCount(after.capped)}.
          </FilterLink>
        ) : (
          'No one failing tool explains it.'
        )}
      </span>
    </p>
  )
}

export function StopChart({ overview }: { overview: Overview }) {
  const { periods, stops, capRise } = overview
  const spanAt = useSpan(periods)
  const bars = Array.from({ length: periods.count }, (_, index) => {
    const parts = byReason(stops.filter(({ period }) => period === index))
    return { parts, turns: sumOf(parts, ({ turns }) => turns) }
  })
  const most = Math.max(1, ...bars.map(({ turns }) => turns))
  return (
    <section aria-label="Stop reasons over time" className="flex h-full flex-col gap-1.5 px-3.5 pt-3 pb-2.5">
      <div className="flex min-h-16 flex-1 gap-0.5 border-b">
        {bars.map(({ parts, turns }, index) => {
          if (turns === 0) return <span key={index} className="flex-1" />
          const words = `From ${startOf(periods, index)}: ${parts.map((part) => `${formatCount(part.turns)} ${part.reason}`).join(', ')}`
          return (
            <FilterLink
              key={index}
              to={spanAt(index)}
              aria-label={words}
              title={words}
              className="relative flex-1 hover:bg-raised"
            >
              <span className="absolute inset-0 flex flex-col-reverse">
                {parts.map(({ reason, turns, colour, hatched }) => (
                  <span
                    key={reason}
                    className={`min-h-0.5 ${hatched ? 'hatched' : ''}`}
                    style={{ height: percent(turns / most), backgroundColor: colour }}
                  />
                ))}
              </span>
            </FilterLink>
          )
        })}
      </div>
      <div className="-mt-1 flex justify-between text-xs text-muted">
        <span>{startOf(periods, 0)}</span>
        <span>up to {plural(most, 'turn')} a bar</span>
        <span>{startOf(periods, periods.count - 1)}</span>
      </div>
      <ul className="flex flex-wrap gap-x-3 text-xs">
        {byReason(stops)
          .toSorted((a, b) => b.turns - a.turns)
          .map(({ reason, turns, colour, hatched }) => (
            <li key={reason}>
              <FilterLink to={{ stop: reason }} className="hover:underline">
                <Swatch colour={colour} hatched={hatched} />
                {reason} <span className="text-muted">{formatCount(turns)}</span>
              </FilterLink>
            </li>
          ))}
      </ul>
      {capRise && <Rise rise={capRise} periods={periods} />}
    </section>
  )
}
