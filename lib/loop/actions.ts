import { isApprovalMandatory } from '../guards/allowlist'
import { ConflictError, InputError } from '../base/input-error'
import { jsonResult } from '../tools/tool'
import { isContinuable } from '../trace/answer'
import type { ReplyPart } from '../trace/reply'
import { type Call, type Run, statusOf } from '../trace/run'
import { endAnswered } from './call-tool'
import { endDecision } from './decide'
import type { Action } from './interventions'
import { type Loop, record, NO_OUTSIDE_CALLS, withoutSecrets } from './loop'
import { runTurn } from './run-turn'

function awaited(run: Run, id: string, waitsFor: 'approval' | 'result'): Call {
  const call = run.calls.get(id)
  if (call && run.paused?.call === id && run.paused.waitsFor === waitsFor) return call
  throw new ConflictError(`Call ${id} is not waiting for ${waitsFor === 'result' ? 'a result' : 'approval'} any more.`)
}

function reply(loop: Loop, { seq, text, calls }: Extract<Action, { type: 'reply' }>): void {
  const decision = loop.run.decisions.at(-1)
  if (loop.run.paused?.waitsFor !== 'reply' || decision?.started.seq !== seq)
    throw new ConflictError('That model call is not waiting for a reply any more.')
  const parts: ReplyPart[] = calls.map((call, index) => ({ type: 'call', id: `call_${seq}_${index}`, ...call }))
  if (text) parts.unshift({ type: 'text', text })
  endDecision(loop, decision, { parts, finish: 'stop', usage: null, raw: { model: 'human' } })
}

/**
 * Records an action, after which the turn can be continued. `operator` is whoever is at the controls. In a team, where that
 * may be anyone, an answer by hand names them too.
 */
export function applyAction(loop: Loop, action: Action, operator: string, isInTeam = false): void {
  const { run } = loop
  if (action.type === 'resume') {
    if (statusOf(run) === 'running')
      throw new ConflictError(
        'That turn is still running. If its process has died, it can be continued in a few seconds.',
      )
    if (run.paused?.waitsFor !== 'step' && !isContinuable(run.main.turns.at(-1)))
      throw new ConflictError(
        'Only a turn that is at a break, was cancelled or interrupted, or hit a model error can be continued.',
      )
    return record(loop, run.main, { type: 'turn-resumed' })
  }
  if (action.type === 'reply') return reply(loop, action)
  if (action.type === 'answer')
    return endAnswered(loop, awaited(run, action.call, 'result'), {
      ...jsonResult(action.text),
      isError: action.isError,
      by: isInTeam ? operator : undefined,
    })

  const { approved, forRun, flag } = action
  const { id, tool, iteration } = awaited(run, action.call, 'approval')
  const { thread, setup } = iteration.turn
  if (approved && (forRun || flag) && tool && isApprovalMandatory(tool, setup.scenario))
    throw new InputError(`An access rule requires a person to approve each call to ${tool.name} on its own.`)
  const { value: note, removed } = withoutSecrets(loop, thread, action.note || undefined)
  const by = flag ? `${operator} (${flag})` : operator
  record(loop, thread, {
    type: 'call-decided',
    call: id,
    approved,
    by,
    forRun: (approved && forRun) || undefined,
    note,
    removed,
  })
}

/** Ends a turn that nobody is running: each open call gets its observation, and nothing is started. */
export async function closeTurn(
  given: Pick<Loop, 'run' | 'clock' | 'save' | 'cause'>,
  reason: 'cancelled' | 'interrupted',
): Promise<void> {
  const loop: Loop = { ...NO_OUTSIDE_CALLS, ...given, signal: AbortSignal.abort(reason) }
  const { run } = loop
  if (run.paused) record(loop, run.main, { type: 'turn-resumed' })
  const decision = run.decisions.at(-1)
  if (decision && !decision.ended) {
    const error = { kind: 'stopped', message: 'The turn ended before the reply arrived.', retryable: false } as const
    endDecision(loop, decision, { parts: [], usage: null, raw: {}, error })
  }
  await runTurn(loop)
}
