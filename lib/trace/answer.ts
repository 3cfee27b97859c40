import { failedCheck } from './check'
import { textOf } from './content'
import type { Turn } from './run'

/** What the model said to the person: the text of its last reply, once the output guard has let it through. */
export function answerOf(turn: Turn): string | null {
  const reply = turn.iterations.at(-1)?.reply
  return reply && turn.output && !failedCheck(turn.output.checks) ? textOf(reply.parts) : null
}

export function isContinuable(turn: Turn | undefined): boolean {
  const reason = turn?.stopped?.reason
  return reason === 'cancelled' || reason === 'interrupted' || reason === 'model-error'
}
