import { Check, Columns2, X } from 'lucide-react'
import { useState } from 'react'
import { diffAddress, runAddress } from '@/components/state/run/address'
import { buttonLook } from '@/components/ui/button'
import { Switch } from '@/components/ui/fields/fields'
import { Link } from '@/components/ui/link'
import { LongList } from '@/components/ui/long-list'
import { Section } from '@/components/ui/section'
import { type Heading, TableHead } from '@/components/ui/table-head'
import { preview } from '@/lib/base/format'
import { groupBy } from '@/lib/base/sum'
import type { GradedRun } from '@/lib/experiments/compare/comparison'
import type { Task } from '@/lib/experiments/compare/design'
import type { CompareReport } from '@/lib/experiments/compare/report'
import { missesOf, runCostOf } from '@/lib/experiments/compare/report-words'
import { VariantMark } from './variant-mark'

interface CellProps {
  ran: GradedRun
  label: string
  cost: string
  chosen: boolean
  onChoose: () => void
}

function Cell({ ran, label, cost, chosen, onChoose }: CellProps) {
  const Icon = ran.passed ? Check : X
  const judged = ran.checks.findLast((check) => check.judged)
  return (
    <div className="flex items-start gap-2">
      <input
        type="checkbox"
        aria-label={`Choose ${label}`}
        checked={chosen}
        onChange={onChoose}
        className="mt-0.5 size-3.5 shrink-0"
      />
      <div className="min-w-0">
        <Link href={runAddress(ran.run)} className="link inline-flex items-center gap-1 whitespace-nowrap">
          <Icon size={13} strokeWidth={2.5} className={ran.passed ? 'text-good' : 'text-bad'} />
          {ran.passed ? 'Passed' : 'Failed'} · {cost}
        </Link>
        <p title={ran.answer ?? undefined} className="line-clamp-2 text-xs wrap-anywhere text-muted">
          {preview(ran.answer ?? 'No answer.', 120)}
        </p>
        {!ran.passed && <p className="text-xs wrap-anywhere text-bad">Failed check: {missesOf(ran)}</p>}
        {ran.passed && judged && <p className="text-xs wrap-anywhere text-muted">Model-judged: {judged.why}</p>}
      </div>
    </div>
  )
}

const variantHeading = ({ name }: { name: string }, variant: number): Heading => [
  <VariantMark key={name} variant={variant} name={name} />,
  'whitespace-normal!',
]

/** Every run: a row for each task and repeat, and a column for each variant. */
export function RunGrid({ report, tasks, repeats }: { report: CompareReport; tasks: Task[]; repeats: number }) {
  const [onlyMisses, setOnlyMisses] = useState(false)
  const [chosen, setChosen] = useState<string[]>([])
  const choose = (run: string) =>
    setChosen(chosen.includes(run) ? chosen.filter((other) => other !== run) : [...chosen.slice(-1), run])
  const [a, b] = chosen
  const rows = [...groupBy(report.runs, (attempt) => attempt.case * repeats + attempt.repeat)]
    .filter(([, trials]) => !onlyMisses || trials.some(({ result }) => !result.passed))
    .toSorted(([one], [other]) => one - other)
  return (
    <Section title="Runs">
      <div className="sticky top-0 z-20 flex min-h-9 flex-wrap items-center justify-between gap-x-4 bg-surface">
        <Switch label="Only rows with a failure" value={onlyMisses} onChange={setOnlyMisses} />
        {a && b ? (
          <Link href={diffAddress(a, b)} className={buttonLook({ look: 'primary' })}>
            <Columns2 size={14} /> Open side by side
          </Link>
        ) : (
          <span className="text-muted">Tick {a ? 'one more run' : 'any two runs'} to open them side by side.</span>
        )}
      </div>
      <div className="overflow-x-auto overflow-y-hidden rounded-lg border">
        <table
          aria-label="Runs"
          aria-rowcount={rows.length + 1}
          className="data-table table-fixed [&_td]:align-top"
          style={{ minWidth: `${(report.variants.length + 1) * 10}rem` }}
        >
          <TableHead headings={['Task', ...report.variants.map(variantHeading)]} />
          <LongList as="tbody" items={rows} rowHeight={72} keyOf={([key]) => key}>
            {([, trials], row) => {
              const [{ case: task, repeat }] = trials
              const place = `${task + 1}${repeats > 1 ? `, repeat ${repeat + 1}` : ''}`
              return (
                <tr {...row}>
                  <td className="wrap-anywhere">
                    <span className="text-muted">{place}.</span> {preview(tasks[task]?.message ?? '', 100)}
                  </td>
                  {report.variants.map(({ name }, variant) => {
                    const ran = trials.find((attempt) => attempt.variant === variant)?.result
                    return (
                      <td key={name}>
                        {ran ? (
                          <Cell
                            ran={ran}
                            label={`${name}, task ${place}`}
                            cost={runCostOf(report, ran)}
                            chosen={chosen.includes(ran.run)}
                            onChoose={() => choose(ran.run)}
                          />
                        ) : (
                          <span className="text-muted">No result</span>
                        )}
                      </td>
                    )
                  })}
                </tr>
              )
            }}
          </LongList>
        </table>
        {rows.length === 0 && <p className="border-t p-3 text-muted">No run failed.</p>}
      </div>
    </Section>
  )
}
