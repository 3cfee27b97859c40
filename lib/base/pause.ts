import { setImmediate } from 'node:timers/promises'

/** Short, since the thread that writes an import stands idle until this one hands it more. */
const STRETCH_MS = 4
let resumed = 0

/** Await this in every long loop. It lets the event loop turn if work has held it for `afterMs`, so 0 always does. */
export function pause(afterMs = STRETCH_MS): Promise<void> | undefined {
  if (performance.now() - resumed < afterMs) return undefined
  return setImmediate().then(() => void (resumed = performance.now()))
}
