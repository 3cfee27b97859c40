import { Trash2 } from 'lucide-react'
import { call } from '@/components/api/call'
import { refetch, useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { ExportButtons } from '@/components/setup/experiment/export-buttons'
import { ProgressPanel } from '@/components/setup/experiment/progress-panel'
import { useExperiment } from '@/components/setup/experiment/use-experiment'
import { TrialReport } from '@/components/setup/trials/trial-report'
import { navigate } from '@/components/state/tools-store'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Select } from '@/components/ui/fields'
import { formatMoment } from '@/components/ui/format-moment'
import { Empty, Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import type { ExperimentHead } from '@/lib/experiments/experiment'
import type { GradedDecision, Selection } from '@/lib/experiments/selection/selection'

export const LATEST = 'latest'

const titleOf = ({ name, createdAt, shape }: ExperimentHead) =>
  `${name} · ${plural(shape.cases, 'case')} · ${formatMoment(createdAt)}`

export const showTrial = (trial: string): void => navigate({ view: 'trials', trial })

export function ResultsTab({ chosen }: { chosen: string }) {
  const list = useApi('GET /api/experiments', { query: { kind: 'selection' } }, { dependsOn: [chosen] })
  const heads = list.data?.experiments
  const id = chosen === LATEST ? (heads?.[0]?.id ?? null) : chosen
  const { experiment, error, refresh } = useExperiment<Selection, GradedDecision>(id)
  const action = useAction()
  const problem = action.error ?? error ?? list.error
  async function remove({ id }: ExperimentHead) {
    await call('DELETE /api/experiments/{id}', { params: { id } })
    await refetch('GET /api/experiments')
    showTrial(LATEST)
  }
  if (id === null && heads) return <Empty title="No results yet">Add cases on the Cases tab, and run the trial.</Empty>
  const shown = experiment?.kind === 'selection' ? experiment : undefined
  return (
    <div className="max-w-5xl space-y-4 p-3.5">
      <div className="flex flex-wrap items-center gap-1.5">
        <Select
          bare
          label="Stored trial"
          className="mr-auto basis-96"
          value={id ?? ''}
          options={(heads ?? (shown ? [shown] : [])).map((head) => [head.id, titleOf(head)] as const)}
          onChange={showTrial}
        />
        {shown && (
          <>
            <ExportButtons id={shown.id} />
            <ConfirmButton
              small
              look="quiet"
              icon={Trash2}
              label="Delete these results"
              question="Delete these results?"
              detail={titleOf(shown)}
              verb="Delete"
              onConfirm={() => action.attempt(() => remove(shown))}
            />
          </>
        )}
      </div>
      {problem && <Notice bad>{problem}</Notice>}
      {!experiment && !problem && <p className="text-muted">Loading…</p>}
      {experiment && !shown && <Notice>This is not a selection trial. Open it on the Experiments page.</Notice>}
      {shown && (
        <div key={shown.id} className="space-y-5">
          <ProgressPanel experiment={shown} onResumed={refresh} />
          <TrialReport experiment={shown} onSuggested={showTrial} />
        </div>
      )}
    </div>
  )
}
