import type { Imported, RunEvent } from './events'
import type { Turn } from './run'
import type { Step } from './step'

/** The `source` of the runs that the model proxy records. */
export const PROXY_SOURCE = 'proxy'

/** The trace that an event of this turn was read from. A fork of a trace begins with such events, and goes on with our own. */
export function traceAt({ thread: { trace } }: Turn, { seq }: Pick<RunEvent, 'seq'>): Imported | undefined {
  return trace && seq < trace.until ? trace.imported : undefined
}

function eventOf(step: Step): Pick<RunEvent, 'seq'> | undefined {
  if ('decision' in step) return step.decision.started
  if (step.kind === 'call') return step.call.attempts[step.attempt]?.started ?? { seq: Number.parseInt(step.call.id) }
  if ('call' in step) return step.kind === 'guard' ? step.call.guard : step.call.observed
  return step.turn[step.kind === 'stop' ? 'stopped' : step.kind]
}

export function importedOf(step: Step): Imported | undefined {
  const event = eventOf(step)
  return event && traceAt(step.turn, event)
}

/** Why a trace cannot be forked at its event `seq`. A model can only go on from a context that is whole. */
export function whyNoFork(events: readonly RunEvent[], seq: number): string | undefined {
  const event = events[seq]
  if (event?.thread !== undefined) return 'A sub-agent of a trace cannot be forked. Fork from the call that started it.'
  if (event?.type === 'turn-stopped') return 'The turn was over here. Fork from one of its steps.'
  const isGap = (other: RunEvent) => other.thread === undefined && (other.unrecorded ?? other.type === 'calls-found')
  if (events.slice(0, seq + 1).some(isGap))
    return 'The trace does not hold all that was said before this step, so no model can go on from here.'
  return undefined
}
