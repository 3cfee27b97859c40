import { LoaderCircle } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Notices, RequestCard } from '@/components/run/server/on-demand'
import { useRunState } from '@/components/state/run/run-view'
import type { EventOf } from '@/lib/trace/events'
import { hasSampled, type Run } from '@/lib/trace/run'

const Doing = ({ children }: { children: string }) => (
  <p className="flex items-center gap-1.5 text-muted">
    <LoaderCircle size={13} className="shrink-0 motion-safe:animate-spin" />{' '}
    <span className="truncate">{children}…</span>
  </p>
)

/** The wait before a failed model call is made again, counting down. */
function Retrying({ failed: { at, error, retryInMs = 0 } }: { failed: EventOf<'model-failed'> }) {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])
  const seconds = Math.ceil(((at ?? now) + retryInMs - now) / 1000)
  return (
    <>
      <p className="line-clamp-3 wrap-anywhere text-warn">The model call failed: {error.message}</p>
      <Doing>{seconds > 0 ? `Asking again in ${seconds} s` : 'Asking again'}</Doing>
    </>
  )
}

/** What a running turn is doing, with the text that the model has streamed. */
export function Working({ run }: { run: Run }) {
  const draft = useRunState((state) => state.draft)
  if (run.asked) return <RequestCard key={run.asked.seq} run={run} asked={run.asked} />
  const decision = run.decisions.at(-1)
  const ended = decision?.ended
  if (ended?.type === 'model-failed' && ended.retryInMs !== undefined)
    return <Retrying key={ended.seq} failed={ended} />

  const streaming = decision && !ended && !decision.started.thread && draft?.seq === decision.started.seq && draft
  const host = decision?.iteration.turn.thread.parent
  const { calls = [] } = (host && hasSampled(host) && !host.observed ? host : decision)?.iteration ?? {}
  const open = calls.filter((call) => call.attempts.length > 0 && !call.observed)
  const running = open.find(({ attempts }) => !attempts.at(-1)?.ended) ?? open[0]
  const messages = running?.attempts.at(-1)?.messages
  const { reasoning = '', text = '' } = streaming || {}
  return (
    <>
      {reasoning && (
        <p className="border-l-2 pl-2 text-xs wrap-anywhere whitespace-pre-wrap text-muted">{reasoning.slice(-600)}</p>
      )}
      {text && <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>}
      <Doing>
        {running ? `Running ${running.request.name}` : decision && !ended ? 'The model is deciding' : 'Working'}
      </Doing>
      {messages && <Notices messages={messages} last={3} />}
    </>
  )
}
