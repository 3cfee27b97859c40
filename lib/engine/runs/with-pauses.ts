import { pause } from '../../base/pause'
import type { Steps } from '../../cost/steps'

/** Takes all the steps, and lets other requests be answered between them. */
export async function withPauses<T>(steps: Steps<T>): Promise<T> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value
    await pause()
  }
}
