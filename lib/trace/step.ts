import { type Check, failedCheck } from './check'
import type { ReplyPart } from './reply'
import { type Call, type Decision, eventOfCall, type Turn } from './run'

/** One node of the graph. */
export type Step = { turn: Turn } & (
  | { kind: 'input' | 'pack' | 'output' | 'stop' }
  | { kind: 'decide'; decision: Decision }
  | { kind: 'hosted'; decision: Decision; part: Extract<ReplyPart, { type: 'hosted' }> }
  | { kind: 'guard' | 'observe'; call: Call }
  | { kind: 'call'; call: Call; attempt: number }
)

export function checksOf(step: Step): Check[] {
  if (step.kind === 'guard') return step.call.guard?.checks ?? []
  if (step.kind === 'observe') return step.call.observed?.checks ?? []
  return step.kind === 'input' || step.kind === 'output' ? (step.turn[step.kind]?.checks ?? []) : []
}

/** Whether something went wrong at this very step. An observation of an error only passes it on. */
export function isFailure(step: Step): boolean {
  switch (step.kind) {
    case 'decide':
      return step.decision.ended?.type === 'model-failed' && step.decision.ended.error.kind !== 'stopped'
    case 'hosted':
      return step.part.isError
    case 'call': {
      const ended = step.call.attempts[step.attempt]?.ended
      return ended ? ended.failure !== undefined : step.call.observed !== undefined
    }
    default:
      return (
        failedCheck(checksOf(step)) !== undefined || (step.kind === 'guard' && step.call.decided?.approved === false)
      )
  }
}

/** The model call that a step belongs to or leads to. */
export function decisionOf(step: Step): Decision | undefined {
  if ('decision' in step) return step.decision
  if ('call' in step) return step.call.iteration.decisions.at(-1)
  const { iterations } = step.turn
  return step.kind === 'input' || step.kind === 'pack'
    ? iterations[0]?.decisions[0]
    : iterations.at(-1)?.decisions.at(-1)
}

/** The sequence number of the last event that a step is made of, given that of its first. */
export function endOf(step: Step, start: number): number {
  if ('decision' in step) return step.decision.ended?.seq ?? start
  if (step.kind === 'guard') return step.call.decided?.seq ?? start
  return step.kind === 'call' ? (step.call.attempts[step.attempt]?.ended?.seq ?? start) : start
}

/** The id of a call's own step. */
export const stepOfCall = (call: Call): string => String(eventOfCall(call)?.seq ?? call.id)

/** The id of a turn's first step. */
export const stepOfTurn = ({ input, pack, started }: Turn): string => String((input ?? pack ?? started).seq)

/** The main thread's turn that a step is part of, through any sub-agents. */
export const rootTurn = (turn: Turn): Turn => (turn.thread.within ? rootTurn(turn.thread.within) : turn)
