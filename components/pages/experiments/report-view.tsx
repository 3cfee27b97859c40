import { useMemo } from 'react'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import type { CompareExperiment } from '@/lib/experiments/compare/comparison'
import { compareReportOf } from '@/lib/experiments/compare/report'
import { notesOf, warningsOf } from '@/lib/experiments/compare/report-words'
import { CostPlot } from './cost-plot'
import { RunGrid } from './run-grid'
import { Savings } from './savings'
import { VariantTable } from './variant-table'
import { VerdictPanel } from './verdict-panel'

export function ReportView({ experiment, onRevised }: { experiment: CompareExperiment; onRevised: () => void }) {
  const report = useMemo(() => compareReportOf(experiment), [experiment])
  const { spec } = experiment
  return (
    <>
      {warningsOf(spec).map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      <VerdictPanel experiment={experiment} report={report} onRevised={onRevised} />
      {report.runs.length > 0 && (
        <>
          <VariantTable report={report} />
          <div className="grid gap-5 xl:grid-cols-[3fr_2fr] *:min-w-0">
            <CostPlot report={report} />
            <Savings report={report} />
          </div>
          <Section title="How to read this">
            <ul aria-label="Notes" className="list-disc space-y-1 pl-4 wrap-anywhere text-muted">
              {notesOf(experiment, report).map((note, index) => (
                <li key={index}>{note}</li>
              ))}
            </ul>
          </Section>
          <RunGrid report={report} tasks={spec.design.tasks} repeats={spec.design.repeats} />
        </>
      )}
    </>
  )
}
