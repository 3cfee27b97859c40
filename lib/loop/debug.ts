import { z } from 'zod'
import { failedCheck } from '../trace/check'
import type { RunEvent } from '../trace/events'
import type { Run, Turn } from '../trace/run'

/** Where a turn pauses for the debugger. Like keys, it is handed in at each continue and is not part of the run. */
export const Debug = z
  .strictObject({
    /** After every step. */
    step: z.boolean().default(false),
    /** After the guard of a call to one of these, before it runs. */
    tools: z.array(z.string()).default([]),
    onError: z.boolean().default(false),
    onRefusal: z.boolean().default(false),
  })
  .prefault({})
export type Debug = z.infer<typeof Debug>

function hits({ step, tools, onError, onRefusal }: Debug, event: RunEvent, run: Run): boolean {
  switch (event.type) {
    case 'call-guarded': {
      const refused = failedCheck(event.checks) !== undefined
      // A call that waits for approval is about to pause anyway.
      if (!refused && event.checks.at(-1)?.status === 'waiting') return false
      return step || (refused && onRefusal) || tools.includes(run.calls.get(event.call)?.request.name ?? '')
    }
    case 'call-ended':
      return step || (onError && event.failure !== undefined)
    case 'model-failed':
      return step || onError
    case 'model-replied':
      return step || (onRefusal && event.finish === 'refusal')
    case 'context-edited':
      return false
    default:
      return step
  }
}

/** Whether to pause after the events from `from` on. A turn that is being stopped runs to its end. */
export const isAtBreakpoint = (
  { debug, run, signal }: { debug?: Debug; run: Run; signal: AbortSignal },
  turn: Turn,
  from: number,
): boolean =>
  debug !== undefined &&
  !(turn.stopped || run.paused || signal.aborted) &&
  run.events.slice(from).some((event) => hits(debug, event, run))
