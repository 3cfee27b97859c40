import { useServed } from '@/components/api/access-store'
import { useAction } from '@/components/api/use-action'
import { ModelSeat } from '@/components/run/debugger/model-seat'
import { STOP_REASONS } from '@/components/run/steps/stop-reasons'
import { useRewound, useRunView } from '@/components/state/run/run-view'
import { LinkButton } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import { answerOf } from '@/lib/trace/answer'
import type { EventOf } from '@/lib/trace/events'
import { messageText } from '@/lib/trace/words/message-text'
import { type Run, statusOf, type Turn } from '@/lib/trace/run'
import { traceAt } from '@/lib/trace/traced'
import { AnswerView } from './answer-view'
import { NextSteps } from './next-steps'
import { PauseCard } from './pause-card'
import { Working } from './working'

const MOST_MESSAGE_CHARS = 1200

function Ending({ turn, stopped }: { turn: Turn; stopped: EventOf<'turn-stopped'> }) {
  const { inspect } = useRunView()
  const { iterations, output } = turn
  const answer = answerOf(turn)
  const loose = answer === null ? 0 : (output?.claims.filter((claim) => claim.status === 'ungrounded').length ?? 0)
  const count = (key: 'decisions' | 'calls') => sumOf(iterations, (iteration) => iteration[key].length)
  return (
    <>
      {answer && <AnswerView text={answer} turn={turn} />}
      {iterations.at(-1)?.reply?.unrecorded && <p className="text-muted">The reply is not recorded.</p>}
      {stopped.message && (
        <Notice>
          <p>
            <b className="font-medium text-ink">{traceAt(turn, stopped) ? 'The trace' : 'Turnscope'}:</b>{' '}
            {stopped.message}
          </p>
        </Notice>
      )}
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <button type="button" className="min-h-6" onClick={() => inspect(stopped.seq)}>
          <Chip tone={STOP_REASONS[stopped.reason].tone}>{stopped.reason}</Chip>
        </button>
        {output && loose > 0 && (
          <button type="button" className="min-h-6" onClick={() => inspect(output.seq)}>
            <Chip tone="bad">{loose} ungrounded</Chip>
          </button>
        )}
        {plural(count('decisions'), 'model call')} · {plural(count('calls'), 'tool call')}
      </p>
    </>
  )
}

function Waiting({ run, paused }: { run: Run; paused: EventOf<'turn-paused'> }) {
  const { resume } = useRunView()
  const { error, attempt } = useAction()
  const call = run.calls.get(paused.call ?? '')
  const decision = run.decisions.at(-1)
  if (call) return <PauseCard call={call} waitsFor={paused.waitsFor === 'approval' ? 'approval' : 'result'} />
  if (paused.waitsFor === 'reply' && decision) return <ModelSeat decision={decision} />
  return (
    <Notice bad={error !== undefined}>
      <p>
        {error ?? 'Paused. Nothing runs, and no time counts, until you step or'}{' '}
        <LinkButton onClick={() => attempt(resume)}>go on</LinkButton>.
      </p>
    </Notice>
  )
}

export function TurnView({ run, turn }: { run: Run; turn: Turn }) {
  const served = useServed()
  // A rewound run, or one in an exported page, can only be looked at.
  const rewound = useRewound()
  const still = rewound || !served
  const isLast = turn === run.main.turns.at(-1)
  const message = messageText(turn.started.content)
  return (
    <li className="space-y-2">
      <p className="ml-auto w-fit max-w-[88%] rounded-xl bg-raised px-3 py-2 wrap-anywhere whitespace-pre-wrap">
        {turn.started.unrecorded && <span className="text-muted">The message is not recorded.</span>}
        {message.length > MOST_MESSAGE_CHARS ? `${message.slice(0, MOST_MESSAGE_CHARS)}…` : message}
      </p>
      {turn.stopped ? (
        <Ending turn={turn} stopped={turn.stopped} />
      ) : !isLast || (run.imported && !rewound && statusOf(run) === 'stopped') ? (
        <p className="text-muted">The trace records no answer.</p>
      ) : still ? (
        <p className="text-muted">No answer yet at this step.</p>
      ) : run.paused ? (
        <Waiting key={run.paused.seq} run={run} paused={run.paused} />
      ) : (
        <Working run={run} />
      )}
      {!still && turn.stopped && isLast && !run.imported && <NextSteps turn={turn} />}
    </li>
  )
}
