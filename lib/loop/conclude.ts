import { checkOutput } from '../guards/check-output'
import { whyCutOff } from '../models/reply/why-cut-off'
import { plural } from '../base/format'
import { failedCheck } from '../trace/check'
import { textOf } from '../base/content'
import type { StopReason } from '../trace/events'
import { billedUsage, type Iteration, type Turn } from '../trace/run'
import { limitsOf } from '../scenario/setup'
import { type CapReached, isOutOfIterations, planDecision, timeCap } from './caps'
import { type Loop, record } from './loop'

export function stop(loop: Loop, turn: Turn, reason: StopReason, message?: string): void {
  record(loop, turn.thread, { type: 'turn-stopped', reason, message })
}

const outOfIterations = ({ setup }: Turn) =>
  `The turn used its ${plural(limitsOf(setup).iterations ?? 0, 'iteration')}.`

export function stopForCap(loop: Loop, turn: Turn, { reason, message }: CapReached): void {
  if (!isOutOfIterations(turn)) return stop(loop, turn, reason, message)
  stop(loop, turn, 'iteration-cap', `${outOfIterations(turn)} There was no budget for a closing answer. ${message}`)
}

export function stopForSignal(loop: Loop, turn: Turn): void {
  const reason: unknown = loop.signal.reason
  if (reason === 'interrupted')
    stop(loop, turn, reason, loop.cause ?? 'Turnscope was shut down before the turn finished.')
  else if (reason === 'time-cap') stop(loop, turn, reason, timeCap(limitsOf(turn.setup).ms).message)
  else if (reason === 'timeout') stop(loop, turn, 'time-cap', "The sub-agent used up its tool's timeout.")
  else stop(loop, turn, 'cancelled')
}

/** Whether no model call follows this iteration. */
export const isFinal = ({ reply, calls, decisions }: Iteration): boolean =>
  reply !== undefined &&
  (calls.length === 0 || reply.finish === 'refusal' || decisions.at(-1)?.started.closing !== undefined)

/** The output guard, then the stop. Text that came with a call is not an answer, so it is not offered as one. */
export function conclude(loop: Loop, { turn, reply, calls, decisions }: Iteration): void {
  const decision = decisions.at(-1)
  if (!reply || !decision) throw new Error('Only an iteration with a reply can end a turn.')
  const { started } = decision
  if (calls.length === 0 && !turn.output)
    record(loop, turn.thread, { type: 'output-checked', ...checkOutput(turn, loop.redactor.keys()) })
  const blocked = turn.output && failedCheck(turn.output.checks)

  if (blocked) return stop(loop, turn, 'output-blocked', blocked.detail)
  if (started.closing) return stop(loop, turn, 'iteration-cap', outOfIterations(turn))
  if (reply.finish === 'refusal') return stop(loop, turn, 'refused', 'The provider refused to answer.')
  if (reply.finish === 'stop')
    return stop(loop, turn, 'answered', textOf(reply.parts).trim() ? undefined : 'The model replied with no text.')

  // An answer that filled what a budget left for it was cut by that budget, not by the provider.
  const filled = billedUsage(started, reply).outputTokens >= (started.maxOutputTokens ?? Infinity) * 0.8
  const next = planDecision(turn)
  if (filled && 'reason' in next) stop(loop, turn, next.reason, `The answer was cut short. ${next.message}`)
  else stop(loop, turn, 'truncated', whyCutOff(decision.model.choice, reply))
}
