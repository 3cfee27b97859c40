import { Section } from '@/components/ui/section'
import { rightAligned, TableHead } from '@/components/ui/table-head'
import { formatCount } from '@/lib/base/format'
import type { CompareReport } from '@/lib/experiments/compare/report'
import { figuresOf, type FigureFormat } from '@/lib/experiments/compare/report-words'
import { formatInterval, formatRate } from '@/lib/experiments/report-text'
import type { Measure } from '@/lib/experiments/statistics'
import { VariantMark } from './variant-mark'

/** A value over its interval. */
export const ValueWithInterval = ({ value, interval, format }: Measure & { format: FigureFormat }) => (
  <td className="text-right whitespace-nowrap">
    <span className="block font-medium">{value === null ? '–' : format(value)}</span>{' '}
    <span className="block text-xs text-muted">
      {value !== null && (interval ? formatInterval(interval, format) : 'no interval')}
    </span>
  </td>
)

export function VariantTable({ report, judged }: { report: CompareReport; judged: boolean }) {
  const figures = figuresOf(report)
  const hasErrors = report.variants.some(({ errors }) => errors > 0)
  const labels = [
    judged ? 'Success, model-judged' : 'Success',
    ...figures.map(({ label }) => label),
    'Passed',
    'Capped',
    ...(hasErrors ? ['Provider failures'] : []),
  ]
  return (
    <Section title="Per run" aside="Means, with 95% intervals">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, and holds nothing else that takes the focus */}
      <div tabIndex={0} className="overflow-x-auto rounded-lg border">
        <table aria-label="Per run" className="data-table [&_:is(td,th)]:px-2 [&_td]:align-top">
          <TableHead headings={['Variant', ...labels.map(rightAligned)]} />
          <tbody>
            {report.variants.map((variant, index) => (
              <tr key={index}>
                <td className="min-w-48 font-medium lg:min-w-36">
                  <VariantMark variant={index} name={variant.name} />
                </td>
                <ValueWithInterval {...variant.success} format={formatRate} />
                {figures.map(({ label, of, format }) => (
                  <ValueWithInterval key={label} {...of(variant)} format={format} />
                ))}
                <td className="text-right whitespace-nowrap">
                  {formatCount(variant.passed)} of {formatCount(variant.trials)}
                </td>
                <td className="text-right">{formatCount(variant.capped)}</td>
                {hasErrors && <td className="text-right">{formatCount(variant.errors)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  )
}
