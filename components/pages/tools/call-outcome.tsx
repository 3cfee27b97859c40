import { Square } from 'lucide-react'
import { useAction } from '@/components/api/use-action'
import { PauseCard } from '@/components/run/chat/pause-card'
import { GuardDetails } from '@/components/run/inspector/call-details'
import { CheckList } from '@/components/run/inspector/check-list'
import { EventContent, observationEvent } from '@/components/run/inspector/event-content'
import { Notices, RequestCard, ServerMessages } from '@/components/run/server/on-demand'
import { Findings } from '@/components/setup/lint/findings'
import { useResultLint } from '@/components/setup/lint/result-findings'
import { runAddress } from '@/components/state/run/address'
import { useRun, useRunState, useRunView } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Link } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { Fold, Section } from '@/components/ui/section'
import { formatCount, formatMs } from '@/lib/base/format'
import { type Call, msBetween } from '@/lib/trace/run'

function Observed({ call, runId }: { call: Call; runId: string }) {
  const { observed, attempts } = call
  const { ended: result, messages } = attempts.at(-1) ?? {}
  const { findings } = useResultLint({ runs: [runId] })
  const shown = observationEvent(call)
  if (!observed || !shown) return null
  const ms = attempts[0] ? msBetween(attempts[0].started, result) : null
  return (
    <>
      <p className="flex items-center gap-2">
        <output aria-label="Outcome">
          <Chip tone={observed.outcome === 'ok' ? 'good' : 'bad'}>{observed.outcome}</Chip>
        </output>
        <span className="text-muted">{ms !== null && formatMs(ms)}</span>
        <Link href={runAddress(runId)} className="link ml-auto text-muted">
          Open as a run
        </Link>
      </p>
      <Findings on="the result" findings={findings.map(({ call: _, ...finding }) => finding)} />
      <Section
        title={result === shown ? 'Result, which a model is shown as it is' : 'What a model is shown'}
        aside={`≈ ${formatCount(observed.tokens)} tokens`}
      >
        <EventContent event={shown} />
      </Section>
      {result && result !== shown && (
        <Fold title="What the tool returned">
          <EventContent event={result} />
        </Fold>
      )}
      {messages && <ServerMessages messages={messages} />}
      <CheckList checks={observed.checks} />
      <Fold title="Arguments and call guards">
        <GuardDetails call={call} />
      </Fold>
    </>
  )
}

/** The one call of the run that is being followed. */
export function CallOutcome() {
  const { cancel } = useRunView()
  const run = useRun()
  const id = useRunState((state) => state.id)
  const trouble = useRunState((state) => state.trouble)
  const { error, attempt } = useAction()
  const [call] = run?.calls.values() ?? []
  const messages = call?.attempts.at(-1)?.messages
  const { model } = useScenario()
  const stopped = run?.main.turns.at(-1)?.stopped
  return (
    <section key={id} aria-label="Result" className="min-w-0 space-y-3">
      {(error ?? trouble) && <Notice bad>{error ?? trouble?.message}</Notice>}
      {id === undefined ? (
        <p className="text-muted">
          The call is real, needs no key, and passes the same guards, timeout and result filter as a model's. One that
          is not read-only asks you first. Each is kept as a run.
        </p>
      ) : call?.observed ? (
        <Observed call={call} runId={id} />
      ) : run?.asked ? (
        <RequestCard key={run.asked.seq} run={run} asked={run.asked} model={model} />
      ) : call && run?.paused ? (
        <PauseCard call={call} waitsFor="approval" />
      ) : stopped ? (
        <Notice bad>The call was not made. {stopped.message}</Notice>
      ) : (
        <p className="flex items-center gap-3 text-muted">
          Calling…
          <Button small icon={Square} onClick={() => attempt(cancel)}>
            Stop
          </Button>
        </p>
      )}
      {messages && !call?.observed && <Notices messages={messages} last={8} />}
    </section>
  )
}
