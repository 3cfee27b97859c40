import { useMemo } from 'react'
import { Chip } from '@/components/ui/chip'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import type { CompareExperiment } from '@/lib/experiments/compare/comparison'
import { compareReportOf } from '@/lib/experiments/compare/report'
import { hasScriptedVariant, notesOf, SCRIPTED_COMPARE_WARNING } from '@/lib/experiments/compare/report-words'
import { verdictOf } from '@/lib/experiments/compare/verdict'
import { CostPlot } from './cost-plot'
import { RunGrid } from './run-grid'
import { Savings } from './savings'
import { VariantTable } from './variant-table'

export function ReportView({ experiment }: { experiment: CompareExperiment }) {
  const report = useMemo(() => compareReportOf(experiment), [experiment])
  const { spec } = experiment
  return (
    <>
      {hasScriptedVariant(spec) && <Notice>{SCRIPTED_COMPARE_WARNING}</Notice>}
      <Section
        title="Verdict"
        aside={
          <span className="flex gap-1.5">
            {experiment.stop && report.baselineFails && <Chip tone="bad">baseline fails</Chip>}
            {report.partial && <Chip tone="warn">partial</Chip>}
            {spec.judge && <Chip tone="warn">model-judged</Chip>}
          </span>
        }
      >
        <output aria-label="Verdict" className="block text-base leading-relaxed font-medium wrap-anywhere">
          {verdictOf(experiment, report) ?? (
            <span className="font-normal text-muted">It comes when the last attempt is in.</span>
          )}
        </output>
      </Section>
      {report.runs.length > 0 && (
        <>
          <VariantTable report={report} judged={spec.judge !== null} />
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
