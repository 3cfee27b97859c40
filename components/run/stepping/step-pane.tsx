import { useEffect, useEffectEvent } from 'react'
import { call } from '@/components/api/call'
import { refetch } from '@/components/api/queries'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { Select } from '@/components/ui/fields/fields'
import { Link } from '@/components/ui/link'
import { Empty, Notice, Pending } from '@/components/ui/notice'
import { preview } from '@/lib/base/format'
import type { Hold, HoldDetail, Release, StepSession, WrittenReply } from '@/lib/trace/hold'
import { HeldContext } from './held-context'
import { HoldCard } from './hold-card'
import { StepControls } from './step-controls'
import { editsOf, useHoldDetail, usePicked, useSessions, useShownHold } from './use-stepping'

const POLL_MS = 200

function useStepping(id: string) {
  const { sessions, error } = useSessions(POLL_MS)
  const session = sessions?.find((each) => each.id === id)
  const hold = useShownHold(session)
  return { session, hold, detail: useHoldDetail(hold).data, error, isGone: sessions !== undefined && !session }
}

/** Keeps the view on the run of the held exchange. With none held, it stays on the run that it has. */
function useHeldRun(session: StepSession | undefined, hold: Hold | undefined): void {
  const { getState, followRun, stopFollowing, expectEvents, select } = useRunView()
  const { id: holdId, run: heldRun } = hold ?? {}
  const { run: latestRun, hasEnded } = session ?? {}
  const show = useEffectEvent((state: { holdId?: string; latestRun?: string; hasEnded?: boolean }) => {
    const shown = getState().id
    const run = state.holdId ? heldRun : (shown ?? state.latestRun)
    if (run !== shown) return run ? followRun(run, {}) : stopFollowing()
    if (state.holdId) select(undefined)
    expectEvents(false)
  })
  useEffect(() => show({ holdId, latestRun, hasEnded }), [holdId, latestRun, hasEnded])
}

/** Tells the graph what is held. */
function useHeldStep(hold: Hold | undefined, detail: HoldDetail | undefined): void {
  const { setState } = useRunView()
  const isShown = useRunState(({ id }) => id !== undefined && id === hold?.run)
  const { stage, model = '' } = hold ?? {}
  useEffect(() => {
    if (!isShown || !stage || !detail) return
    const results = detail.items.flatMap(({ index, text }) => (index === undefined ? [] : preview(text)))
    setState({ held: { stage, model, results: stage === 'request' ? results : [] } })
    return () => setState({ held: undefined })
  }, [isShown, stage, model, detail, setState])
}

const Ended = ({ children }: { children: string }) => (
  <Notice>
    <p>{children}</p>
    <Link href="/runs" className="link">
      See all runs
    </Link>
  </Notice>
)

/** Takes the chat's place while a person steps through an agent behind the proxy. */
export function StepPane({ id }: { id: string }) {
  const { session, hold, detail, error, isGone } = useStepping(id)
  useHeldRun(session, hold)
  useHeldStep(hold, detail)
  if (!session || session.hasEnded)
    return (
      <div className="p-3.5">
        {session ? (
          <Ended>Your agent has ended. Pick any step of its run to read it, or to fork it.</Ended>
        ) : isGone ? (
          <Ended>This proxy is no longer running, so nothing is held. Start your agent again with --step.</Ended>
        ) : (
          <Pending error={error} />
        )}
      </div>
    )

  const release =
    hold &&
    detail &&
    ((action: Release['action'], reply?: WrittenReply) => {
      const body = { action, reply, edits: editsOf(hold, detail) }
      return call('POST /api/holds/{id}/release', { params: { id: hold.id }, body }).finally(() =>
        refetch('GET /api/stepping'),
      )
    })
  const { holds, title } = session
  return (
    <div className="flex h-full flex-col">
      <div className="min-h-0 flex-1 space-y-2.5 overflow-auto p-3.5">
        <p className="truncate font-mono text-xs text-muted">{title}</p>
        {error && <Notice bad>{error}</Notice>}
        {hold && holds.length > 1 && (
          <Select
            label={`${holds.length} exchanges are held`}
            value={hold.id}
            options={holds.map(
              (each) => [each.id, `${each.stage === 'reply' ? 'Reply' : 'Request'}: ${each.title}`] as const,
            )}
            onChange={(picked) => usePicked.setState({ hold: picked })}
          />
        )}
        <div aria-live="polite">
          {hold && detail && release ? (
            <HoldCard key={hold.id} hold={hold} detail={detail} onReply={(reply) => release('step', reply)} />
          ) : (
            <p className="text-muted">
              {session.breakpoints.step
                ? 'Waiting for the next exchange of your agent…'
                : 'Your agent is running. Pause holds its next exchange.'}
            </p>
          )}
        </div>
      </div>
      <StepControls session={session} release={release} />
    </div>
  )
}

/** Stands in the graph's place until a conversation has a step to draw. */
export function FirstRequest({ id }: { id: string }) {
  const { hold, detail } = useStepping(id)
  if (!hold || !detail) return <Empty title="No steps yet">A run is drawn here from its first model call on.</Empty>
  return (
    <section aria-label="The first request" className="h-full overflow-auto">
      <div className="mx-auto max-w-2xl pt-3.5">
        <h2 className="px-3.5 text-base font-semibold">A conversation begins</h2>
        <p className="px-3.5 text-muted">This is all that the model will know. Press Step to send it.</p>
        <HeldContext hold={hold} detail={detail} />
      </div>
    </section>
  )
}
