import { useAction } from '@/components/api/use-action'
import { openModelPicker } from '@/components/setup/model/model-button'
import { useRunView } from '@/components/state/run/run-view'
import { currentScenario, editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { textOf } from '@/lib/base/content'
import { isStandIn, type ModelChoice } from '@/lib/scenario/model'
import { isContinuable, isUnscripted } from '@/lib/trace/answer'
import { failedCheck } from '@/lib/trace/check'
import type { Turn } from '@/lib/trace/run'

/** What can be done about a turn that has just ended badly. */
export function NextSteps({ turn }: { turn: Turn }) {
  const { wholeEvent, send, resume, fork } = useRunView()
  const { busy, error, attempt } = useAction()
  const { model } = useScenario()
  const blocked = turn.input && failedCheck(turn.input.checks)
  const failed = turn.stopped?.reason === 'model-error'
  const { started, setup } = turn
  /** Runs the turn again under another model, in a fork. */
  const redoWith = (model: ModelChoice) => fork(started.seq, {}, { ...setup.scenario, model })
  async function sendUnchecked(check: string): Promise<void> {
    const whole = await wholeEvent(started)
    editScenario({ checks: { ...currentScenario().checks, [check]: false } })
    if (whole.type === 'turn-started') await send(textOf(whole.content))
  }
  const offer = (words: string, work: () => unknown) => (
    <Button small disabled={busy} onClick={() => attempt(work)}>
      {words}
    </Button>
  )
  return (
    <>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {blocked && offer('Send again with this check off', () => sendUnchecked(blocked.name))}
        {isContinuable(turn) && offer(failed ? 'Try again' : 'Continue', resume)}
        {isUnscripted(turn) && (
          <>
            {offer('Play the model for this turn', () => redoWith({ provider: 'human', id: '' }))}
            {isStandIn(model) ? (
              <Button small onClick={openModelPicker}>
                Pick a real model
              </Button>
            ) : (
              offer(`Ask ${model.id}`, () => redoWith(model))
            )}
          </>
        )}
        {failed && (
          <Button small onClick={openModelPicker}>
            Check the model and key
          </Button>
        )}
      </div>
      {error && <Notice bad>{error}</Notice>}
    </>
  )
}
