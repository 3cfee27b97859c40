import { Play, Square } from 'lucide-react'
import { useMemo, useState } from 'react'
import { call, callWithAccess } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { ProgressBar } from '@/components/ui/progress-bar'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { formatCount, plural } from '@/lib/base/format'
import { type Experiment, formatSpend, STOP_WORDS } from '@/lib/experiments/experiment'
import { type Limit, settle } from '@/lib/experiments/attempt'
import { agentErrorsIn, failedWords } from '@/lib/experiments/partial'
import { LimitFields } from './limit-fields'

interface ProgressProps {
  experiment: Experiment<unknown, unknown>
  /** The `refresh` of `useExperiment`. */
  onResumed: () => void
}

/** How far an experiment is and what it has spent, with cancel and resume. */
export function ProgressPanel({ experiment, onResumed }: ProgressProps) {
  const { id, stop, estimate, trials, sentBy } = experiment
  const { answered, failed, spent } = useMemo(() => settle(trials), [trials])
  const [raised, setRaised] = useState<Limit>()
  const { busy, error, attempt } = useAction()
  const left = estimate.trials - answered.length
  const cancel = () => call('POST /api/experiments/{id}/cancel', { params: { id } })
  const resume = () =>
    callWithAccess('POST /api/experiments/{id}/resume', { params: { id }, body: { limit: raised } }).then(onResumed)
  return (
    <div className="space-y-2">
      <div className="flex min-h-6.5 flex-wrap items-center gap-x-3 gap-y-1">
        <output aria-label="Status" className="font-medium">
          {stop ? STOP_WORDS[stop.reason] : 'Running'}
        </output>
        <span className="text-muted tabular-nums">
          {formatCount(answered.length)} of {plural(estimate.trials, 'attempt')} · {formatSpend(spent)}
        </span>
        {!stop && (
          <Button small icon={Square} disabled={busy} className="ml-auto" onClick={() => attempt(cancel)}>
            Cancel
          </Button>
        )}
        {stop && left > 0 && !sentBy && (
          <Button small icon={Play} disabled={busy} className="ml-auto" onClick={() => attempt(resume)}>
            Resume ({formatCount(left)} left)
          </Button>
        )}
      </div>
      {left > 0 && (
        <ProgressBar
          aria-label="Attempts answered"
          value={answered.length}
          max={estimate.trials}
          className="block w-full"
        />
      )}
      {stop?.message && <Notice bad={stop.reason !== 'limit'}>{stop.message}</Notice>}
      {stop?.reason === 'limit' && !sentBy && (
        <LimitFields limit={raised ?? experiment.limit} estimate={estimate} onChange={setRaised} />
      )}
      {failed.length > 0 && !stop?.message && (
        <Notice bad={agentErrorsIn(failed).length > 0}>
          {failedWords(failed)}, which no rate counts. {stop && 'Resume to ask again. '}
          {failed.at(-1)?.failure.message}
        </Notice>
      )}
      {sentBy && (
        <p className="text-muted">
          It {stop ? 'ran' : 'runs'} on {sentBy.name ? `${sentBy.name}’s` : 'another'} machine.{' '}
          {stop && (
            <>
              To go on with it there: <code>{`turnscope compare --${left > 0 ? 'resume' : 'more'} ${id}`}</code>
            </>
          )}
        </p>
      )}
      {error && <Notice bad>{error}</Notice>}
    </div>
  )
}
