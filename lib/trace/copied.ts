import type { RunEvent } from './events'
import type { Call, Run } from './run'

/** Whether a fork took this event over from its original, where it is counted and was paid for. */
export const isCopied = ({ fork }: Run, event: RunEvent | undefined): boolean =>
  fork !== undefined && event !== undefined && event.seq < fork.seq

export const isCopiedCall = (run: Run, { attempts, observed }: Call): boolean =>
  isCopied(run, attempts[0]?.started ?? observed)
