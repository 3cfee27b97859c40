import { useLayoutEffect, useState } from 'react'
import type { Steps } from '@/lib/cost/steps'

const SLICE_MS = 16

/** Does long work a frame's worth at a time, so that the page still answers. Short work is done at once. Returns a way to cancel. */
export function inSlices<T>(
  steps: Steps<T>,
  onDone: (value: T) => void,
  onError = (error: unknown) => reportError(error),
): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined
  function work(): void {
    const until = performance.now() + SLICE_MS
    try {
      let next = steps.next()
      while (!next.done && performance.now() < until) next = steps.next()
      if (next.done) onDone(next.value)
      else timer = setTimeout(work)
    } catch (error) {
      onError(error)
    }
  }
  work()
  return () => clearTimeout(timer)
}

/** It rejects, and does no more of the work, once `signal` aborts. */
export const whenDone = <T>(steps: Steps<T>, signal: AbortSignal): Promise<T> =>
  new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const cancel = inSlices(steps, resolve, reject)
    signal.addEventListener('abort', () => {
      cancel()
      reject(signal.reason)
    })
  })

/** What a memoised piece of work comes to. The last value stays while the next is worked out. */
export function useInSlices<T>(work: () => Steps<T>): { value?: T; isWorking: boolean } {
  const [done, setDone] = useState<{ work: typeof work; value: T }>()
  useLayoutEffect(() => inSlices(work(), (value) => setDone({ work, value })), [work])
  return { value: done?.value, isWorking: done?.work !== work }
}
