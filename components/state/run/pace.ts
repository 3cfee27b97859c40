import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { TailLine } from '@/lib/engine/runs/tail-run'

/** Milliseconds between the steps of a scripted turn. */
const SPEEDS = { Slow: 1100, Normal: 380, Fast: 110, Instant: 0 }
export type Speed = keyof typeof SPEEDS

/** A long turn speeds up, so that no more than about this many beats are left. */
const MOST_BEATS = 60
const BEATS = new Set<TailLine['type']>([
  'context-packed',
  'model-started',
  'model-replied',
  'call-guarded',
  'call-started',
  'call-observed',
  'output-checked',
])

export const useSpeed = create(persist<{ speed: Speed }>(() => ({ speed: 'Normal' }), { name: 'turnscope.speed' }))

/** A scripted turn is over at once, so it is shown a step at a time. Its recorded times are untouched. */
export function createPacer(showLines: (lines: TailLine[]) => void) {
  let waiting: TailLine[] = []
  let timer: ReturnType<typeof setTimeout> | undefined

  function beat(): void {
    const ms = SPEEDS[useSpeed.getState().speed]
    // An answer is never shown ahead of the check that withholds it.
    const starts = waiting.flatMap((line, index) =>
      index > 0 &&
      BEATS.has(line.type) &&
      !(line.type === 'output-checked' && line.checks.some((check) => check.status === 'failed'))
        ? index
        : [],
    )
    const count = ms === 0 ? undefined : starts[Math.floor(starts.length / MOST_BEATS)]
    timer = waiting.length > 0 && ms > 0 ? setTimeout(beat, ms) : undefined
    showLines(waiting.splice(0, count ?? waiting.length))
  }

  function pace(lines: readonly TailLine[]): void {
    waiting = waiting.concat(lines)
    if (timer === undefined) beat()
  }

  /** Takes what has not been shown yet. */
  function takeWaiting(): TailLine[] {
    clearTimeout(timer)
    timer = undefined
    return waiting.splice(0)
  }

  return { pace, takeWaiting }
}
