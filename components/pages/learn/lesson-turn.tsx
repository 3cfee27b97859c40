import { Play, Square } from 'lucide-react'
import { useAction } from '@/components/api/use-action'
import { TurnAnnouncer } from '@/components/run/chat/turn-announcer'
import { TurnView } from '@/components/run/chat/turn-view'
import { useIsActive, useRun, useRunView } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'

/** The lesson's message, the latest turn, and the button that starts a new run of it. */
export function LessonTurn({ problem }: { problem?: string }) {
  const { stopFollowing, send, cancel } = useRunView()
  const { samples, model } = useScenario()
  const { problems } = usePreview()
  const run = useRun()
  const isActive = useIsActive()
  const { busy, error, attempt } = useAction()
  const [message = ''] = samples
  const turn = run?.main.turns.at(-1)
  const start = () => {
    stopFollowing()
    return send(message)
  }
  const trouble = error ?? problem ?? (run ? undefined : problems[0])
  return (
    <section aria-label="The lesson's turn" className="flex max-h-3/5 shrink-0 flex-col gap-2 border-t p-3.5 pt-2.5">
      <div className="flex min-h-0 flex-col-reverse overflow-auto">
        {run && turn ? (
          <ol aria-label="Conversation">
            <TurnView run={run} turn={turn} />
          </ol>
        ) : (
          <p className="ml-auto w-fit max-w-[88%] rounded-xl bg-raised px-3 py-2 wrap-anywhere">{message}</p>
        )}
      </div>
      <TurnAnnouncer />
      {trouble && <Notice bad>{trouble}</Notice>}
      <div className="flex items-center justify-end gap-2">
        {model.provider !== 'scripted' && (
          <p className="flex-1 text-xs text-muted">A real model may not do what the lesson describes.</p>
        )}
        <Button
          look={isActive ? 'plain' : 'primary'}
          icon={isActive ? Square : Play}
          once
          disabled={busy || problem !== undefined}
          onClick={() => attempt(isActive ? cancel : start)}
        >
          {isActive ? 'Stop' : 'Run'}
        </Button>
      </div>
    </section>
  )
}
