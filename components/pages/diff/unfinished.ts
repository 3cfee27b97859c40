import type { Run } from '@/lib/trace/run'

const WAITS = { approval: 'an approval', result: 'a result by hand', reply: 'a reply by hand', step: 'the next step' }

/** Why a run's steps and totals are not its final ones, as the end of a sentence. Undefined for a finished run. */
export function whyUnfinished({ paused, imported, main }: Run): string | undefined {
  if (paused) return `is waiting for ${WAITS[paused.waitsFor]}`
  const { stopped, iterations = [] } = main.turns.at(-1) ?? {}
  if (stopped?.reason === 'cancelled' || stopped?.reason === 'interrupted') return `was ${stopped.reason}`
  if (stopped) return undefined
  if (!imported) return 'is still running'
  const last = iterations.at(-1)
  return last?.reply && last.calls.length === 0 ? undefined : 'is a trace that ends before its answer'
}
