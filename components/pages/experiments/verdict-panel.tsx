import clsx from 'clsx'
import { CircleCheck, CircleHelp, CircleX, Rocket } from 'lucide-react'
import { call } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { Chip } from '@/components/ui/chip'
import { DialogButton } from '@/components/ui/dialog-button'
import { Notice } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import type { CompareExperiment } from '@/lib/experiments/compare/comparison'
import type { CompareReport } from '@/lib/experiments/compare/report'
import { verdictPartsOf } from '@/lib/experiments/verdict/verdict'
import { LossField } from './editor/loss-field'
import { MoreTasksButton } from './more-tasks'
import { VariantMark } from './variant-mark'

const ShipDialog = onDemand(async () => (await import('./ship-dialog')).ShipDialog)

const LOOKS = {
  ship: { Icon: CircleCheck, tone: 'good', colour: 'text-good' },
  'do-not-ship': { Icon: CircleX, tone: 'bad', colour: 'text-bad' },
  undecided: { Icon: CircleHelp, tone: 'warn', colour: 'text-guard' },
} as const

interface PanelProps {
  experiment: CompareExperiment
  report: CompareReport
  /** Loads the experiment again, after its set-up has changed. */
  onRevised: () => void
}

export function VerdictPanel({ experiment, report, onRevised }: PanelProps) {
  const { error, attempt } = useAction()
  const verdict = verdictPartsOf(experiment, report)
  const { warnings = [], leader, rulings = [] } = verdict ?? {}
  const { Icon, colour } = LOOKS[leader?.decision ?? 'undecided']
  const setLoss = (points: number) =>
    call('PUT /api/experiments/{id}/acceptable-loss', { params: { id: experiment.id }, body: { points } }).then(
      onRevised,
    )
  return (
    <section aria-label="Recommendation" className="space-y-2.5 rounded-lg border p-3.5">
      {warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <output aria-label="Verdict" className="flex min-w-0 items-center gap-2 text-lg font-semibold wrap-anywhere">
          {verdict && <Icon size={20} className={clsx('shrink-0', colour)} />}
          {verdict?.headline ?? (
            <span className="text-base font-normal text-muted">The verdict comes when the last attempt is in.</span>
          )}
        </output>
        {leader?.decision === 'ship' && (
          <DialogButton
            address="ship"
            look="primary"
            icon={Rocket}
            renderDialog={(close) => (
              <ShipDialog experiment={experiment} report={report} variant={leader.variant} onClose={close} />
            )}
          >
            Ship
          </DialogButton>
        )}
        {leader?.reason === 'undecided' && !experiment.sentBy && (
          <MoreTasksButton experiment={experiment} wanted={leader.moreTasks} onStarted={onRevised} />
        )}
        {leader && (
          <div className="ml-auto flex items-baseline gap-1.5 text-muted [&_input]:w-12 [&_input]:text-right">
            You accept a loss of
            <LossField bare design={experiment.spec.design} onChange={(points) => attempt(() => setLoss(points))} />
            points
          </div>
        )}
      </div>
      {error && <Notice bad>{error}</Notice>}
      {rulings.length > 0 && (
        <ul
          aria-label="Each variant’s verdict"
          className="grid gap-x-3 gap-y-2 border-t pt-2.5 sm:grid-cols-[fit-content(14rem)_auto_1fr]"
        >
          {rulings.map(({ variant, name, decision, label, why }) => (
            <li key={variant} className="col-span-full grid grid-cols-subgrid items-start gap-y-1">
              <span className="font-medium">
                <VariantMark variant={variant} name={name} />
              </span>
              <span>
                <Chip tone={LOOKS[decision].tone}>{label}</Chip>
              </span>
              <span>{why}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}
