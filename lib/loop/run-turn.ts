import { checkInput } from '../guards/check-input'
import { failedCheck } from '../trace/check'
import type { Turn } from '../trace/run'
import { limitsOf } from '../scenario/setup'
import { traceAt } from '../trace/traced'
import { act } from './act'
import { holdable, withTimeout } from './clock'
import { conclude, isFinal, stop, stopForSignal } from './conclude'
import { dueMasks, packContext } from './context-pack'
import { isAtBreakpoint } from './debug'
import { decide, finalFailure } from './decide'
import { type Loop, record } from './loop'

/** Continues the run's last turn until it stops or waits for a person. */
export async function runTurn(loop: Loop): Promise<void> {
  const turn = loop.run.main.turns.at(-1)
  if (!turn) throw new Error('A run with no turn cannot be continued.')
  const { ms } = limitsOf(turn.setup)
  const timed = { ...loop, clock: holdable(loop.clock) }
  await withTimeout(timed, [ms && ms - turn.spent.ms, 'time-cap'], (signal) => advance({ ...timed, signal }, turn))
  await loop.save()
}

/** The loop. Each pass reads from the events what is missing, and does that. A sub-agent's turn runs here too. */
export async function advance(loop: Loop, turn: Turn): Promise<void> {
  const { run, signal } = loop
  while (!turn.stopped && !run.paused) {
    const before = run.events.length
    const iteration = turn.iterations.at(-1)
    const blocked = turn.input && failedCheck(turn.input.checks)
    const open = iteration?.calls.filter((call) => !call.observed) ?? []
    const failure = finalFailure(turn)
    // The program that made a trace may have gone on after a reply with no call, and then so does its fork.
    const isTraced = iteration?.reply && traceAt(turn, iteration.reply)

    if (!turn.input && !turn.pack) guardInput(loop, turn)
    else if (blocked) stop(loop, turn, 'input-blocked', blocked.detail)
    else if (!turn.pack) packContext(loop, turn)
    else if (open.length > 0) await act(loop, open, advance)
    else if (iteration && isFinal(iteration) && !isTraced) conclude(loop, iteration)
    else if (signal.aborted) stopForSignal(loop, turn)
    else if (failure) stop(loop, turn, 'model-error', failure.message)
    else if (!maskOld(loop, turn)) await decide(loop, turn)

    if (isAtBreakpoint(loop, turn, before)) record(loop, turn.thread, { type: 'turn-paused', waitsFor: 'step' })
    await loop.clock.pause?.()
  }
}

/** Whether any observation was due to become a stub. */
function maskOld(loop: Loop, turn: Turn): boolean {
  const edits = dueMasks(loop.run, turn)
  if (edits.length > 0) record(loop, turn.thread, { type: 'context-edited', edits })
  return edits.length > 0
}

const guardInput = (loop: Loop, { thread, started, setup }: Turn): void =>
  record(loop, thread, { type: 'input-checked', checks: checkInput(started, setup.scenario) })
