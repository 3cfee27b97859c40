import { Scroller } from '@/components/ui/scroller'
import { Section } from '@/components/ui/section'
import { rightAligned, TableHead } from '@/components/ui/table-head'
import { formatCount } from '@/lib/base/format'
import type { CompareReport } from '@/lib/experiments/compare/report'
import { figuresOf, type FigureFormat, judgedMarkOf } from '@/lib/experiments/compare/report-words'
import { formatInterval, formatRate } from '@/lib/experiments/report-text'
import type { Measure } from '@/lib/experiments/statistics'
import { VariantMark } from './variant-mark'

/** A value over its interval. */
export const ValueWithInterval = ({ value, interval, format }: Measure & { format: FigureFormat }) => (
  <td className="text-right">
    <span className="block font-medium whitespace-nowrap">{value === null ? '–' : format(value)}</span>{' '}
    <span className="block text-xs text-muted max-lg:whitespace-nowrap">
      {value !== null && (interval ? formatInterval(interval, format) : 'no interval')}
    </span>
  </td>
)

const countOf = (count: number, words: string) => count > 0 && `${formatCount(count)} ${words}`

/** What only some variants have stands under their count of passes. */
export function VariantTable({ report }: { report: CompareReport }) {
  const figures = figuresOf(report)
  return (
    <Section title="Per run" aside="Means, with 95% intervals">
      <Scroller label="Figures of each variant" className="overflow-x-auto rounded-lg border">
        <table aria-label="Per run" className="data-table [&_:is(td,th)]:px-2 [&_td]:align-top">
          <TableHead
            headings={['Variant', ...['Passed', 'Success', ...figures.map(({ label }) => label)].map(rightAligned)]}
          />
          <tbody>
            {report.variants.map((variant, index) => (
              <tr key={index}>
                <td className="w-36 min-w-32 font-medium">
                  <VariantMark variant={index} name={variant.name} />
                </td>
                <td className="text-right">
                  <span className="block font-medium whitespace-nowrap">
                    {formatCount(variant.passed)} of {formatCount(variant.trials)}
                  </span>
                  {[
                    judgedMarkOf(variant),
                    countOf(variant.capped, 'capped'),
                    countOf(variant.errors, 'without a result'),
                  ].map(
                    (mark) =>
                      mark && (
                        <span key={mark} className="block text-xs text-guard">
                          {mark}
                        </span>
                      ),
                  )}
                </td>
                <ValueWithInterval {...variant.success} format={formatRate} />
                {figures.map(({ label, of, format }) => (
                  <ValueWithInterval key={label} {...of(variant)} format={format} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Section>
  )
}
