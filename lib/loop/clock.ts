import { setMaxListeners } from 'node:events'
import { pause } from '../base/pause'

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number
  /** Returns a function that calls it off. */
  after(ms: number, action: () => void): () => void
  /** Lets other requests be served during long work. A clock that is not the real one needs none. */
  pause?: () => Promise<void> | undefined
  /** Stops every timer until the function that it returns is called. */
  hold?(): () => void
}

export const systemClock: Clock = {
  now: Date.now,
  pause,
  after(ms, action) {
    const timer = setTimeout(action, ms)
    return () => clearTimeout(timer)
  },
}

/** A clock whose timers can be held while a person answers. One hold lasts at a time. */
export function holdable(clock: Clock): Clock {
  const timers = new Set<{ start(): void; stop(): void }>()
  let isHeld = false
  return {
    now: () => clock.now(),
    pause: clock.pause,
    after(ms, action) {
      let left = ms
      let since = 0
      let callOff: (() => void) | undefined
      const timer = {
        start() {
          since = clock.now()
          callOff = clock.after(Math.max(0, left), () => timers.delete(timer) && action())
        },
        stop() {
          left -= clock.now() - since
          callOff?.()
        },
      }
      timers.add(timer)
      if (!isHeld) timer.start()
      return () => timers.delete(timer) && callOff?.()
    },
    hold() {
      isHeld = true
      for (const timer of timers) timer.stop()
      return () => {
        isHeld = false
        for (const timer of timers) timer.start()
      }
    },
  }
}

/** Runs `work` with a signal that aborts when `parent` does, or with `reason` after `ms`. */
export async function withTimeout<T>(
  { clock, signal: parent }: { clock: Clock; signal: AbortSignal },
  [ms, reason]: [ms: number | null, reason: string],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController()
  const follow = () => controller.abort(parent.reason)
  if (parent.aborted) follow()
  // Parallel calls each listen, and Node would warn of a leak past ten.
  setMaxListeners(0, parent)
  parent.addEventListener('abort', follow)
  const callOff = ms === null ? undefined : clock.after(ms, () => controller.abort(reason))
  try {
    return await work(controller.signal)
  } finally {
    callOff?.()
    parent.removeEventListener('abort', follow)
  }
}

export const whenAborted = (signal: AbortSignal): Promise<undefined> =>
  new Promise((resolve) =>
    signal.aborted ? resolve(undefined) : signal.addEventListener('abort', () => resolve(undefined)),
  )

/** Ends early when the signal aborts. */
export const sleep = (timing: { clock: Clock; signal: AbortSignal }, ms: number): Promise<undefined> =>
  withTimeout(timing, [ms, 'slept'], whenAborted)
