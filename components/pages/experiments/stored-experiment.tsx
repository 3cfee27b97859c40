import { Pencil, Trash2 } from 'lucide-react'
import { useEffect } from 'react'
import { call } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { ExportButtons } from '@/components/setup/experiment/export-buttons'
import { ProgressPanel } from '@/components/setup/experiment/progress-panel'
import { useExperiment } from '@/components/setup/experiment/use-experiment'
import { addDraft, showDraft, showExperiment } from '@/components/state/experiment-drafts'
import { Button } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Notice } from '@/components/ui/notice'
import type { Comparison, GradedRun } from '@/lib/experiments/compare/comparison'
import { compareMethodOf } from '@/lib/experiments/compare/report-words'
import { ReportView } from './report-view'
import { SaveButton } from './save-button'

/** `onChange` is told the time whenever the experiment starts or stops. */
export function StoredExperiment({ id, onChange }: { id: string; onChange: (time: number) => void }) {
  const { experiment, error, refresh } = useExperiment<Comparison, GradedRun>(id)
  const action = useAction()
  const reason = experiment?.stop?.reason
  useEffect(() => void (reason && onChange(Date.now())), [reason, onChange])
  if (!experiment)
    return error ? (
      <Notice bad>{error} Choose another, or start a new one.</Notice>
    ) : (
      <p className="text-muted">Loading…</p>
    )
  if (experiment.kind !== 'compare')
    return (
      <a className="link" href={`/tools?view=trials&trial=${experiment.id}`}>
        Open this selection trial on the Tools page
      </a>
    )
  const { name, spec } = experiment
  const edit = () => showDraft(addDraft({ design: { ...spec.design, name }, model: spec.design.scenario.model }))
  const remove = () => call('DELETE /api/experiments/{id}', { params: { id } }).then(() => showExperiment())
  const problem = action.error ?? error
  return (
    <>
      <div className="space-y-2">
        <div className="flex flex-wrap items-start gap-1.5">
          <div className="mr-auto min-w-0 wrap-anywhere max-sm:w-full">
            <h2 className="text-base font-semibold">{name}</h2>
            <p className="text-muted">{compareMethodOf(spec)}</p>
          </div>
          <Button small icon={Pencil} onClick={edit}>
            Edit a copy
          </Button>
          <SaveButton small design={spec.design} attempt={action.attempt} />
          <ExportButtons id={id} />
          <ConfirmButton
            small
            icon={Trash2}
            label="Delete this experiment"
            question="Delete this experiment?"
            detail="Its report goes. Its runs stay among the experiments’ runs on the Runs page."
            verb="Delete"
            onConfirm={() => action.attempt(remove)}
          />
        </div>
        <ProgressPanel experiment={experiment} onResumed={refresh} />
        {problem && <Notice bad>{problem}</Notice>}
      </div>
      <ReportView experiment={experiment} />
    </>
  )
}
