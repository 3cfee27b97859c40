import { FilterLink } from '@/components/state/run-filter'
import { Chip, type Tone } from '@/components/ui/chip'
import { rightAligned, TableHead } from '@/components/ui/table-head'
import { formatCount, formatUsd, plural } from '@/lib/base/format'
import { formatShare } from '@/lib/cost/bill-words'
import type { RunsComparison } from '@/lib/engine/runs/spend/comparison-schema'
import type { Change } from '@/lib/experiments/unpaired'
import type { RunFilter } from '@/lib/trace/listing/run-filter'

const signed = new Intl.NumberFormat('en-US', { signDisplay: 'exceptZero', maximumFractionDigits: 0 })
/** Past this factor, an interval's end says only that the runs are too few. */
const MOST_SHOWN = 99
const FEW_RUNS = 30

interface Row extends Change {
  name: string
  /** Of a mean. Without one, it is a share of the runs. */
  format?: (value: number) => string
  /** Which direction is welcome, if either is. */
  better?: 'lower' | 'higher'
}

const points = (share: number) => (Math.round(Math.abs(share) * 100) === 1 ? ' point' : ' points')

function ChangeRow({ name, format, better, before, after, change, direction }: Row) {
  const shown = format ?? formatShare
  const changeWords = (share: number) =>
    share > MOST_SHOWN ? 'far more' : signed.format(share * 100).replace('-', '−') + (format ? '%' : '')
  const tone: Tone = !better ? 'info' : better === direction ? 'good' : 'bad'
  return (
    <tr>
      <td className="normal-nums">{name}</td>
      {[before, after].map(({ value, interval }, side) => (
        <td key={side} className="text-right" title={interval?.map((end) => shown(end)).join(' to ')}>
          {value === null ? '–' : shown(value)}
        </td>
      ))}
      <td className="text-right font-semibold">
        {change.value === null ? '–' : changeWords(change.value) + (format ? '' : points(change.value))}
      </td>
      <td className="text-right text-muted">{change.interval?.map(changeWords).join(' to ') ?? '–'}</td>
      <td>
        {direction === 'unclear' ? (
          <Chip>{change.interval ? 'no clear difference' : 'too little to tell'}</Chip>
        ) : (
          <Chip tone={tone}>{direction}</Chip>
        )}
      </td>
    </tr>
  )
}

const betterStop = (reason: string) => (reason === 'answered' ? 'higher' : reason === 'unknown' ? undefined : 'lower')

export function ChangeTable({
  comparison,
  filters,
}: {
  comparison: RunsComparison
  filters: Record<'before' | 'after', RunFilter>
}) {
  const { before, after, shared, example, cost, tokens, errors, stops } = comparison
  const rows: Row[] = [
    { name: example ? 'Example cost per run' : 'Cost per run', format: formatUsd, better: 'lower', ...cost },
    { name: 'Tokens per run', format: formatCount, better: 'lower', ...tokens },
    { name: 'Runs with a tool error', better: 'lower', ...errors },
    ...stops.map(({ reason, ...change }): Row => ({
      name: `Stopped: ${reason}`,
      better: betterStop(reason),
      ...change,
    })),
  ]
  const unpriced = before.unpriced + after.unpriced
  const heading = (name: string, runs: number, to: RunFilter) =>
    rightAligned(
      <>
        {name} · <FilterLink to={to}>{plural(runs, 'run')}</FilterLink>
      </>,
    )
  const notes = [
    shared > 0 && `Left out: ${plural(shared, 'run')} on both sides.`,
    unpriced > 0 && `The cost leaves out ${plural(unpriced, 'run')} with no known real cost.`,
    Math.min(before.runs, after.runs) < FEW_RUNS &&
      'With so few runs, a side may lack a rare costly kind of run, which no interval can show.',
    'The two sides may have had different work to do. An experiment gives both the same tasks.',
  ]
  return (
    <>
      <table aria-label="Differences" className="data-table whitespace-nowrap [&_td]:py-1">
        <TableHead
          headings={[
            'Measure',
            heading('Before', before.runs, filters.before),
            heading('After', after.runs, filters.after),
            rightAligned('Change'),
            rightAligned('95% interval'),
            'Verdict',
          ]}
        />
        <tbody>
          {rows.map((row) => (
            <ChangeRow key={row.name} {...row} />
          ))}
        </tbody>
      </table>
      <p className="border-t px-3 py-1.5 text-xs text-muted">{notes.filter(Boolean).join(' ')}</p>
    </>
  )
}
