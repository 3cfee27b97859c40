import { failedCheck } from './check'
import { textOf } from '../base/content'
import type { Turn } from './run'

/** What the model said to the person: the text of its last reply, once the output guard has let it through. */
export function answerOf(turn: Turn): string | null {
  const reply = turn.iterations.at(-1)?.reply
  // An imported turn has no output guard.
  const passed = turn.output ? !failedCheck(turn.output.checks) : turn.stopped?.reason === 'answered'
  return reply && passed && !reply.unrecorded ? textOf(reply.parts) : null
}

export function isContinuable(turn: Turn | undefined): boolean {
  const reason = turn?.stopped?.reason
  return reason === 'cancelled' || reason === 'interrupted' || reason === 'model-error'
}

/** The scripted model had no rule for the message, and said so. */
export function isUnscripted({ iterations }: Turn): boolean {
  const decision = iterations.at(-1)?.decisions.at(-1)
  const raw = decision?.ended?.raw
  return raw?.model === 'scripted' && raw.rule === null && !decision?.started.closing
}
