import { Pencil, Trash2 } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useEffect } from 'react'
import { call } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { ExportButton } from '@/components/setup/experiment/export-button'
import { ProgressPanel } from '@/components/setup/experiment/progress-panel'
import { useExperiment } from '@/components/setup/experiment/use-experiment'
import { ShareButton } from '@/components/setup/team/share-button'
import { TrialReport } from '@/components/setup/trials/trial-report'
import { addDraft, useExperimentLocation } from '@/components/state/experiment-drafts'
import { useMayDelete } from '@/components/state/use-may-delete'
import { Button } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Notice, Pending } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import type { CompareExperiment } from '@/lib/experiments/compare/comparison'
import { compareMethodOf } from '@/lib/experiments/compare/report-words'
import type { Experiment } from '@/lib/experiments/experiment'
import type { SelectionExperiment } from '@/lib/experiments/selection/selection'
import { ReportView } from './report-view'
import { SaveButton } from './editor/save-button'

type Stored = Experiment<unknown, unknown>
const isTrial = (stored: Stored): stored is SelectionExperiment => stored.kind === 'selection'
const isFull = (stored: Stored): stored is CompareExperiment => stored.kind === 'compare'

const aboutTrial = ({ shape }: Stored) =>
  `A selection trial of ${plural(shape.cases, 'case')}. Each attempt asks for one decision, and no tool is run.`

/** The report of either kind of experiment. `onChange` is told the time whenever the experiment starts or stops. */
export function StoredExperiment({ id, onChange }: { id: string; onChange: (time: number) => void }) {
  const { experiment, error, refresh } = useExperiment<unknown, unknown>(id)
  const { show } = useExperimentLocation()
  const router = useRouter()
  const action = useAction()
  const mayDelete = useMayDelete('experiment')
  const reason = experiment?.stop?.reason
  useEffect(() => void (reason && onChange(Date.now())), [reason, onChange])
  if (!experiment) return <Pending error={error && `${error} Choose another, or start a new one.`} />
  const { name } = experiment
  const full = isFull(experiment) ? experiment : undefined
  const editCopy = ({ design }: CompareExperiment['spec']) =>
    show({ draft: addDraft({ design: { ...design, name }, model: design.scenario.model }) })
  const remove = () => call('DELETE /api/experiments/{id}', { params: { id } }).then(() => show({}))
  const problem = action.error ?? error
  return (
    <>
      <div className="space-y-2">
        <div className="flex flex-wrap items-start gap-1.5">
          <div className="mr-auto min-w-0 wrap-anywhere max-sm:w-full">
            <h2 className="text-base font-semibold">{name}</h2>
            <p className="text-muted">{full ? compareMethodOf(full) : aboutTrial(experiment)}</p>
          </div>
          {full ? (
            <>
              <Button small icon={Pencil} onClick={() => editCopy(full.spec)}>
                Edit a copy
              </Button>
              <SaveButton small design={full.spec.design} attempt={action.attempt} />
            </>
          ) : (
            <Button small icon={Pencil} onClick={() => router.push('/tools?view=trials')}>
              Edit tools and cases
            </Button>
          )}
          <ShareButton kind="experiment" target={id} />
          <ExportButton id={id} />
          {mayDelete(id) && (
            <ConfirmButton
              small
              icon={Trash2}
              label="Delete this experiment"
              question="Delete this experiment?"
              detail={
                full
                  ? 'Its report goes. Its runs stay among the experiments’ runs on the Runs page.'
                  : 'Its report goes. The cases stay on the Tools page.'
              }
              verb="Delete"
              onConfirm={() => action.attempt(remove)}
            />
          )}
        </div>
        <ProgressPanel experiment={experiment} onResumed={refresh} />
        {problem && <Notice bad>{problem}</Notice>}
      </div>
      {full && <ReportView experiment={full} onRevised={refresh} />}
      {isTrial(experiment) && <TrialReport experiment={experiment} onSuggested={(next) => show({ id: next })} />}
    </>
  )
}
