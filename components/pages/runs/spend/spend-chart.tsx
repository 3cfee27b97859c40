import { FilterLink } from '@/components/state/run-filter'
import { StackedBars } from '@/components/ui/charts/stacked-bars'
import { plural } from '@/lib/base/format'
import type { Spend } from '@/lib/trace/listing/spend'
import { iso } from '@/lib/base/local-day'
import { periodStart } from '@/components/ui/charts/period-words'
import { groupColour, type Measure } from './measure'

type Period = Spend['periods'][number]

const startOf = (period: Period | undefined) => period && periodStart(period.from, period.to - period.from)

function lengthWords({ from, to } = { from: 0, to: 0 }): string {
  const minutes = (to - from) / 60_000
  if (minutes < 60) return `A bar is ${plural(minutes, 'minute')}.`
  return `A bar is ${minutes < 23 * 60 ? plural(minutes / 60, 'hour') : plural(Math.round(minutes / 1440), 'day')}.`
}

/** The total and the mean of each period, one above the other. A period leads to its runs. */
export function SpendChart({ spend: { periods, untimed }, measure }: { spend: Spend; measure: Measure }) {
  const { of, runsIn, format, short } = measure
  const note =
    untimed.runs > 0 &&
    `Not charted: ${format(of(untimed))} of ${plural(untimed.runs, 'run')} whose trace kept no times.`
  if (periods.length === 0)
    return <p className="m-auto p-3 text-muted">{note || 'A turn is counted here once it has stopped or paused.'}</p>
  const colours = periods[0]?.groups.map((_, place) => groupColour(place)) ?? []
  const perRun = (period: Period, amount: number) => amount / (runsIn(period) || 1)
  const wordsOf = (period: Period) =>
    `From ${startOf(period)}: ${plural(period.runs, 'run')}, ${runsIn(period) > 0 ? `${format(of(period))} in all, ${format(perRun(period, of(period)))} a run` : 'no price'}`
  return (
    <section aria-label={`${measure.name} over time`} className="flex min-h-40 min-w-0 flex-col px-3.5 pt-1.5 pb-1.5">
      <div className="relative flex min-h-0 flex-1 flex-col gap-1">
        <StackedBars
          title="Total"
          colours={colours}
          format={short}
          bars={periods.map(({ groups }) => groups.map(of))}
        />
        <StackedBars
          title="Per run"
          colours={colours}
          format={short}
          bars={periods.map((period) => period.groups.map((part) => perRun(period, of(part))))}
        />
        <div className="absolute inset-0 left-14 flex">
          {periods.map((period, index) =>
            period.runs === 0 ? (
              <span key={index} className="flex-1" />
            ) : (
              <FilterLink
                key={index}
                to={{ since: iso(period.from), until: iso(period.to) }}
                aria-label={wordsOf(period)}
                title={wordsOf(period)}
                className="flex-1 hover:bg-ink/5"
              />
            ),
          )}
        </div>
      </div>
      <p className="flex justify-between gap-2 pt-0.5 pl-14 text-xs whitespace-nowrap text-muted">
        <span>{startOf(periods[0])}</span>
        <span className="truncate" title={note || undefined}>
          {lengthWords(periods[0])} {note}
        </span>
        <span>{startOf(periods.at(-1))}</span>
      </p>
    </section>
  )
}
