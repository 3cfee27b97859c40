import { runAddress } from '@/components/state/run/address'
import { percent } from '@/components/ui/charts/swatch'
import { Link } from '@/components/ui/link'
import { Section } from '@/components/ui/section'
import { groupBy } from '@/lib/base/sum'
import { costIn, type CompareReport } from '@/lib/experiments/compare/report'
import { formatCost } from '@/lib/experiments/compare/report-words'
import { formatRate } from '@/lib/experiments/report-text'
import { letterOf, variantColour, VariantMark } from './variant-mark'

/** Runs of about the same cost share a column of dots, so that none hides another. */
const COLUMNS = 10
const MOST_DOTS = 18
const RATES = [1, 0.5, 0]

/** From a cost to a share of the width. Logarithmic where the costs are far apart. */
function scaleOf(costs: number[]) {
  const most = costs.reduce((a, b) => Math.max(a, b), 0) || 1
  const least = costs.reduce((a, b) => Math.min(a, b), most)
  const isLog = least > 0 && most / least > 10
  const low = least / 1.3
  const high = most * (isLog ? 1.3 : 1.1)
  const share = (cost: number) => (isLog ? Math.log(Math.max(cost, low) / low) / Math.log(high / low) : cost / high)
  const power = Math.floor(Math.log10(isLog ? low : high))
  const step = 10 ** power * (high / 10 ** power > 4 ? 2 : high / 10 ** power > 2 ? 1 : 0.5)
  const ticks = Array.from({ length: 24 }, (_, index) =>
    isLog ? (index % 2 ? 3 : 1) * 10 ** (power + Math.floor(index / 2)) : index * step,
  )
  return {
    isLog,
    across: (cost: number) => Math.min(1, share(cost)),
    ticks: ticks.filter((tick) => tick <= high && (!isLog || tick >= low)),
  }
}

export function CostPlot({ report }: { report: CompareReport }) {
  const format = formatCost(report)
  const points = report.runs.map((attempt) => ({ ...attempt, at: costIn(report.unit, attempt.result) ?? 0 }))
  const { isLog, across, ticks } = scaleOf(points.map(({ at }) => at))
  const columnOf = (cost: number) => Math.min(COLUMNS - 1, Math.floor(across(cost) * COLUMNS))
  const groups = groupBy(points, ({ at, result }) => `${result.passed} ${columnOf(at)}`)
  const isCrowded = [...groups.values()].some((group) => group.length > MOST_DOTS)

  function dot({ variant, case: task, at, result }: (typeof points)[number]) {
    const words = `${report.variants[variant]?.name}, task ${task + 1}: ${result.passed ? 'passed' : 'failed'}, ${format(at)}`
    return (
      <Link
        key={result.run}
        href={runAddress(result.run)}
        title={words}
        aria-label={words}
        // The table of runs holds the same links, in a better order for the keyboard.
        tabIndex={-1}
        className="grid size-3.25 place-items-center rounded-full border border-current bg-surface text-[9px] leading-none font-semibold hover:scale-150 sm:m-px sm:size-3.5"
        style={{ color: variantColour(variant) }}
      >
        {letterOf(variant)}
      </Link>
    )
  }
  const band = (passed: boolean) => (
    <>
      <span className="self-center text-right">{passed ? 'Passed' : 'Failed'}</span>
      <div className="flex min-h-7 items-center rounded-md bg-sunken py-1">
        {Array.from({ length: COLUMNS }, (_, column) => (
          <div key={column} className="flex min-w-0 flex-1 flex-wrap justify-center">
            {groups.get(`${passed} ${column}`)?.slice(0, MOST_DOTS).map(dot)}
          </div>
        ))}
      </div>
    </>
  )

  return (
    <Section title="Cost against success">
      <figure
        aria-label="Cost against success"
        className="grid grid-cols-[auto_1fr] gap-x-2.5 overflow-hidden rounded-lg border py-3 pr-4 pl-3 text-xs text-muted tabular-nums"
      >
        {band(true)}
        <div className="my-2 flex flex-col justify-between text-right">
          {RATES.map((rate) => (
            <span key={rate}>{formatRate(rate)}</span>
          ))}
        </div>
        <div className="relative my-4 h-36">
          {RATES.map((rate) => (
            <div key={rate} className="absolute inset-x-0 border-t" style={{ top: percent(rate) }} />
          ))}
          {ticks.map((tick) => (
            <div key={tick} className="absolute inset-y-0 border-l" style={{ left: percent(across(tick)) }} />
          ))}
          {report.variants.map(({ name, cost, success }, variant) => {
            if (cost.value === null || success.value === null) return null
            const left = percent(across(cost.value))
            const top = percent(1 - success.value)
            const background = variantColour(variant)
            const [from, to] = cost.interval ?? [cost.value, cost.value]
            const [low, high] = success.interval
            return (
              <div key={name} title={`${name}: ${format(cost.value)}, ${formatRate(success.value)}`}>
                <div
                  className="absolute w-0.5 -translate-x-px opacity-60"
                  style={{ background, left, top: percent(1 - high), bottom: percent(low) }}
                />
                <div
                  className="absolute h-0.5 -translate-y-px opacity-60"
                  style={{ background, top, left: percent(across(from)), right: percent(1 - across(to)) }}
                />
                <div className="absolute z-10 flex -translate-1/2" style={{ left, top }}>
                  <VariantMark variant={variant} />
                </div>
              </div>
            )
          })}
        </div>
        {band(false)}
        <div className="relative col-start-2 mt-1 h-4">
          {ticks.map((tick) => (
            <span key={tick} className="absolute -translate-x-1/2" style={{ left: percent(across(tick)) }}>
              {format(tick)}
            </span>
          ))}
        </div>
        <figcaption className="col-span-2 mt-2">
          {report.unit === 'usd' ? 'Cost' : 'Tokens'} per run{isLog && ', on a log scale'}. Squares are means with their
          intervals: the top left is best. Each dot opens its run.
          {isCrowded && ' Where dots crowd, the rest are in the table of runs.'}
        </figcaption>
      </figure>
    </Section>
  )
}
