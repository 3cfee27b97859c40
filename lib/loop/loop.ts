import type { Delta, Model } from '../models/model'
import type { RunTool } from '../tools/tool'
import type { NewEvent, RunEvent } from '../trace/events'
import { applyEvent } from '../trace/fold'
import type { Call, Run, Thread } from '../trace/run'
import type { ServerAnswer, ServerQuestion } from '../trace/server-message'
import type { ModelChoice, PricedModel } from '../scenario/model'
import type { Clock } from './clock'
import type { Debug } from './debug'
import { type Redactor, redactorOf } from '../redaction/secrets'

/** What a server asked at event `seq`. The signal aborts when an answer is no longer wanted. */
export interface Asked {
  seq: number
  call: Call
  request: ServerQuestion
  signal: AbortSignal
}

/** The model that a person chose for a server's sampling request. */
export interface Sampler {
  model: PricedModel
  call: Model
}

export type GivenAnswer = ServerAnswer & { by: string; sampler?: Sampler }

/** All that the loop is handed each time it continues a run. It keeps no state beyond the run's events. */
export interface Loop {
  run: Run
  clock: Clock
  /** Its reason is the stop reason: `cancelled`, `interrupted` or `time-cap`. */
  signal: AbortSignal
  /** What interrupted the turn, if it was not a shutdown. */
  cause?: string
  model(choice: ModelChoice): Model
  tool(name: string): RunTool | undefined
  /** Answers a server during a call. The call is still running in this process, so the turn does not pause for it. */
  ask?(asked: Asked): Promise<GivenAnswer | undefined>
  redactor: Redactor
  /** Stores the events recorded since the last save, all or none. `durable` also waits for the disk. */
  save(durable?: boolean): Promise<void>
  /** Where the debugger stops. It may change while the turn runs. */
  debug?: Debug
  /** Takes the place of adding an event to the run. Replay uses it to see what the loop would do next. */
  intercept?(event: RunEvent): never
  /** Text that is safe to show, from the model call that began at event `seq`. */
  onDelta(seq: number, delta: Delta): void
}

/** Adds an event to the run. It is stored at the next `save`, which comes before anything outside is touched. */
export function record(loop: Pick<Loop, 'run' | 'clock' | 'intercept'>, thread: Thread, event: NewEvent): void {
  const { run, clock } = loop
  const stamped: RunEvent = { seq: run.events.length, at: clock.now(), thread: thread.parent?.id, ...event }
  loop.intercept?.(stamped)
  applyEvent(run, stamped)
}

/** Outside text passes through here before it becomes an event. */
export function withoutSecrets<T>(
  loop: Pick<Loop, 'redactor'>,
  thread: Thread,
  outside: T,
): { value: T; removed?: string[] } {
  const { value, removed } = loop.redactor.redact(outside, { shapes: thread.setup.scenario.checks.secrets })
  return { value, removed: removed.length > 0 ? removed : undefined }
}

const refuseCall = (): never => {
  throw new Error('This loop calls no model and no tool.')
}

/** For a loop that only closes or replays a turn. */
export const NO_OUTSIDE_CALLS = {
  model: refuseCall,
  tool: refuseCall,
  onDelta: refuseCall,
  redactor: redactorOf(() => []),
}
