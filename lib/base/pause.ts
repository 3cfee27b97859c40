import { setImmediate } from 'node:timers/promises'
import type { Steps } from './steps'

/** Short, since the thread that writes an import stands idle until this one hands it more. */
const STRETCH_MS = 4
let resumed = 0

/** Await this in every long loop. It lets the event loop turn once work has held it for a while. */
export function pause(): Promise<void> | undefined {
  if (performance.now() - resumed < STRETCH_MS) return undefined
  return setImmediate().then(() => void (resumed = performance.now()))
}

export async function withPauses<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    const { done, value } = steps.next()
    if (done) return value
    await pause()
  }
}
