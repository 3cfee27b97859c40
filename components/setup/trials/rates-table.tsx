import { LinkButton } from '@/components/ui/button'
import { IntervalBar } from '@/components/ui/charts/interval-bar'
import { Section } from '@/components/ui/section'
import { formatCount } from '@/lib/base/format'
import { formatInterval, formatRate } from '@/lib/experiments/report-text'
import { foundWords, selectionMethodOf, type SelectionReport } from '@/lib/experiments/selection/report'
import { MISSES, type SelectionOutcome, OUTCOME_WORDS, type Selection } from '@/lib/experiments/selection/selection'
import type { Opened } from './decisions-dialog'

const COUNTED = ['pass', ...MISSES, undefined] as const
const wordsFor = (outcome: SelectionOutcome | undefined) => (outcome ? OUTCOME_WORDS[outcome] : 'Provider failures')

interface RatesProps {
  rows: SelectionReport[]
  spec: Selection
  onOpen: (opened: Opened) => void
}

export function RatesTable({ rows, spec, onOpen }: RatesProps) {
  const cell = (row: SelectionReport, variant: number, outcome: SelectionOutcome | undefined) => {
    const count = outcome ? row.outcomes[outcome] : row.errors
    const title = `${row.name}: ${wordsFor(outcome).toLowerCase()}`
    const holds: Opened['holds'] = (attempt) =>
      attempt.variant === variant && ('result' in attempt ? attempt.result.outcome : undefined) === outcome
    return count === 0 ? (
      <span className="px-1.5 text-muted">0</span>
    ) : (
      <LinkButton
        aria-label={`${title}, ${count}`}
        className="min-h-6 min-w-6 px-1.5 text-right"
        onClick={() => onOpen({ title, holds })}
      >
        {formatCount(count)}
      </LinkButton>
    )
  }
  const hasSearch = rows.some(({ found }) => found)
  const foundCell = (row: SelectionReport, variant: number) => {
    const isAll = row.found?.count === row.found?.of
    const title = `${row.name}: ${isAll ? 'found' : 'not found'}`
    const holds: Opened['holds'] = (attempt) =>
      attempt.variant === variant && 'result' in attempt && attempt.result.search?.found === isAll
    return row.found ? (
      <LinkButton
        className="min-h-6"
        title={`Show the tools that were ${isAll ? 'found' : 'not found'}`}
        onClick={() => onOpen({ title, holds })}
      >
        {foundWords(row)}
      </LinkButton>
    ) : (
      '–'
    )
  }
  return (
    <Section title="Pass rate">
      <div className="overflow-x-auto rounded-lg border">
        <table aria-label="Pass rate" className="data-table">
          <thead>
            <tr>
              <th>Variant</th>
              <th colSpan={2}>Rate, with its 95% interval</th>
              {[...(hasSearch ? ['Found'] : []), ...COUNTED.map(wordsFor), 'Catalog tokens'].map((words) => (
                <th key={words} className="px-2! text-right">
                  {words}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, variant) => (
              <tr key={variant}>
                <td className="min-w-36 font-medium wrap-anywhere">{row.name}</td>
                <td className="whitespace-nowrap">
                  <span className="inline-block w-10 font-semibold">{formatRate(row.rate)}</span>{' '}
                  <span className="text-xs text-muted">{row.rate !== null && formatInterval(row.interval)}</span>
                </td>
                <td className="w-1/5">
                  <IntervalBar value={row.rate} interval={row.interval} />
                </td>
                {hasSearch && <td className="px-2! text-right whitespace-nowrap">{foundCell(row, variant)}</td>}
                {COUNTED.map((outcome) => (
                  <td key={wordsFor(outcome)} className="px-0.5! text-right">
                    {cell(row, variant, outcome)}
                  </td>
                ))}
                <td className="px-2! text-right">
                  {row.catalogTokens === null ? '–' : `≈ ${formatCount(row.catalogTokens)}`}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="text-xs wrap-anywhere text-muted">{selectionMethodOf(spec)}</p>
    </Section>
  )
}
