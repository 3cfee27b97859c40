import { useState } from 'react'
import { NumberField } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'
import { rightAligned, TableHead } from '@/components/ui/table-head'
import { type CompareReport, usableSavingsOf } from '@/lib/experiments/compare/report'
import { formatCost } from '@/lib/experiments/compare/report-words'
import { VariantMark } from './variant-mark'
import { ValueWithInterval } from './variant-table'

export function Savings({ report }: { report: CompareReport }) {
  const [volume, setVolume] = useState(10_000)
  const savings = usableSavingsOf(report, volume)
  if (savings.length === 0) return null
  const saving = report.unit === 'usd' ? 'Saved' : 'Tokens saved'
  return (
    <Section
      title="At your volume"
      aside={`${report.partial ? 'Partial, against' : 'Against'} ${report.variants[0]?.name}`}
    >
      <div className="rounded-lg border">
        <NumberField label="Runs a month" className="w-48 p-3" whole min={1} value={volume} onChange={setVolume} />
        <table aria-label="Savings" className="data-table [&_:is(td,th)]:px-2 [&_td]:align-top">
          <TableHead headings={['Variant', rightAligned(saving)]} />
          <tbody>
            {savings.map(({ variant, name, saved }) => (
              <tr key={name}>
                <td className="font-medium">
                  <VariantMark variant={variant} name={name} />
                </td>
                <ValueWithInterval {...saved} format={formatCost(report)} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="text-xs text-muted">If your traffic is like these tasks. A saving below zero is an added cost.</p>
    </Section>
  )
}
