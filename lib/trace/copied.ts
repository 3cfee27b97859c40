import type { RunEvent } from './events'
import type { Call, Run, Turn } from './run'

export const isRepeated = (event: RunEvent | undefined): boolean =>
  event !== undefined && 'repeated' in event && event.repeated === true

/** Whether this event is counted, and was paid for, in another run: a fork's original, or a trace that this one repeats. */
export const isCopied = ({ fork }: Run, event: RunEvent | undefined): boolean =>
  (fork !== undefined && event !== undefined && event.seq < fork.seq) || isRepeated(event)

export const isCopiedCall = (run: Run, { attempts, observed, iteration }: Call): boolean =>
  isCopied(run, attempts[0]?.started ?? observed) || isRepeated(iteration.reply)

export const isRepeatedTurn = ({ iterations }: Turn): boolean => isRepeated(iterations.at(-1)?.decisions.at(-1)?.ended)
