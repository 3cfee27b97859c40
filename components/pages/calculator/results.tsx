import { memo, type ReactNode } from 'react'
import { percent } from '@/components/ui/charts/swatch'
import { Facts } from '@/components/ui/content/facts'
import { formatCount, formatMs, formatUsd, plural } from '@/lib/base/format'
import { DAYS_A_MONTH } from '@/lib/cost/calculator/calculator'
import { type Calculated, FAT_SERIES, SendsChart, SLICED_SERIES, SlicesChart } from './charts'

const decimal = (value: number) =>
  value.toLocaleString('en-US', value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 })
const spoken = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  compactDisplay: 'long',
  maximumSignificantDigits: 3,
})
const money = (usd: number | null) => (usd === 0 ? 'free' : formatUsd(usd))

const Card = ({ title, wide, children }: { title: string; wide?: boolean; children: ReactNode }) => (
  <section
    aria-label={title}
    className={`min-w-0 space-y-2.5 rounded-xl border bg-surface p-4 ${wide ? 'col-span-full' : ''}`}
  >
    <h2 className="eyebrow">{title}</h2>
    {children}
  </section>
)

export function Results({ result: { fat, sliced, ratio, costRatio } }: Calculated) {
  const rows = [
    { ...FAT_SERIES, ...fat },
    { ...SLICED_SERIES, ...sliced },
  ]
  return (
    <section aria-label="Fat and sliced" className="flex items-center gap-x-8 bg-surface tabular-nums max-sm:gap-x-3">
      <table className="flex-1 text-right whitespace-nowrap [&_td]:pl-3 @2xl:[&_td]:pl-6">
        <thead className="text-xs text-muted">
          <tr>
            <th colSpan={2} className="w-full">
              <span className="sr-only">Observation</span>
            </th>
            {['Tokens', 'Money', 'Time'].map((name) => (
              <th key={name} className="font-medium">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, colour, tokens, costUsd, seconds }) => (
            <tr key={name} className="font-semibold @2xl:text-xl @2xl:leading-9">
              <th scope="row" className="text-left text-sm">
                {name}
              </th>
              <td aria-hidden className="w-full">
                <span
                  className="block h-3.5 @2xl:h-5 min-w-0.5 rounded-xs max-sm:hidden"
                  style={{ width: percent(tokens / Math.max(fat.tokens, sliced.tokens)), backgroundColor: colour }}
                />
              </td>
              <td>{formatCount(tokens)}</td>
              <td>{money(costUsd)}</td>
              <td>{formatMs(seconds * 1000)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <output aria-label="Fat to sliced" className="shrink-0 text-center text-xs text-muted">
        <b className="block text-xl font-bold tracking-tight text-ink @2xl:text-4xl">{decimal(ratio)}×</b> fat to sliced
        {costRatio !== null && decimal(costRatio) !== decimal(ratio) && (
          <span className="block"> {decimal(costRatio)}× in money</span>
        )}
      </output>
    </section>
  )
}

function Formula({ input, result }: Calculated) {
  const { failureRate, retries, throughput, extraSlices } = input
  const { fat, sliced, ratio, formula, costFormula, expectedTries, successRate } = result
  const tries = `1 + p + … + pʳ = ${decimal(expectedTries)}, for a failure rate p of ${decimal(failureRate * 100)}% and r = ${plural(retries, 'retry', 'retries')}; ${decimal(successRate * 100)}% succeed in the end`
  return (
    <Card wide title="The formula">
      <p className="code-box">tokens = (base context + size) × sends × attempts{failureRate > 0 && ' × tries'}</p>
      <Facts
        rows={[
          ['Tries', failureRate > 0 && tries],
          ['Tokens', formula],
          ['Money', costFormula],
          [
            'Time',
            `${plural(fat.tokens, 'token')} ÷ ${decimal(throughput)} a second = ${formatMs(fat.seconds * 1000)}`,
          ],
          [
            'Sliced',
            extraSlices > 0 &&
              `The same for ${formatCount(extraSlices + 1)} slices of ${formatCount(input.sliced)}, plus ${plural(extraSlices, 'model call')} to ask for the extra ones`,
          ],
          ['Ratio', `${formatCount(fat.tokens)} fat ÷ ${formatCount(sliced.tokens)} sliced = ${decimal(ratio)}`],
        ]}
      />
    </Card>
  )
}

function Fleet({ input: { people, turns, toolShare, callsEach }, result: { fleet } }: Calculated) {
  const { callsPerDay, fatUsdPerMonth: fat, slicedUsdPerMonth: sliced } = fleet
  const monthly = (usd: number | null) => (usd !== null && usd >= 1000 ? `$${formatCount(usd)}` : formatUsd(usd))
  const saved = fat === null || sliced === null ? null : fat - sliced
  const figures = [
    ['Calls a day', callsPerDay < 1e6 ? formatCount(callsPerDay) : spoken.format(callsPerDay)],
    ['Fat, a month', monthly(fat)],
    ['Sliced, a month', monthly(sliced)],
    [(saved ?? 0) < 0 ? 'Slicing adds' : 'Slicing saves', monthly(saved && Math.abs(saved))],
  ]
  return (
    <Card wide title="Across a fleet">
      <dl className="flex flex-wrap gap-x-10 gap-y-2 tabular-nums">
        {figures.map(([name, figure]) => (
          <div key={name}>
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="text-xl font-semibold wrap-anywhere">{figure}</dd>
          </div>
        ))}
      </dl>
      <p className="text-muted">
        {plural(people, 'person', 'people')} × {decimal(turns)} turns × {decimal(toolShare * 100)}% ×{' '}
        {decimal(callsEach)} calls = {plural(callsPerDay, 'call')} a day, for {DAYS_A_MONTH} days.
      </p>
    </Card>
  )
}

export const Workings = memo((calculated: Calculated) => {
  const { breakEvenSlices } = calculated.result
  return (
    <div className="grid gap-3 @lg:grid-cols-2">
      <Formula {...calculated} />
      <Card title="Every send pays again">
        <p className="text-muted">A model keeps nothing, so each later call is sent the observation once more.</p>
        <div className="h-48">
          <SendsChart {...calculated} />
        </div>
      </Card>
      <Card title="When slicing stops paying">
        <p className="text-muted">
          <b className="font-semibold text-ink">
            {breakEvenSlices > 0 ? `At ${plural(breakEvenSlices, 'extra slice')}.` : 'It does not pay here.'}
          </b>{' '}
          Each one takes another model call, which carries all the slices so far.
        </p>
        <div className="h-48">
          <SlicesChart {...calculated} />
        </div>
      </Card>
      <Fleet {...calculated} />
    </div>
  )
})
