import type { Measure } from '@/lib/experiments/statistics'
import { percent } from './swatch'

/** A value and its interval on a scale from 0 to 1. It is only a picture: write the figures beside it. */
export function IntervalBar({ value, interval }: Omit<Measure, 'cases'>) {
  const share = (amount: number) => percent(Math.min(1, amount))
  return (
    <div aria-hidden className="relative h-3 min-w-20">
      <div className="absolute inset-x-0 top-1/2 h-px bg-line" />
      {value !== null && interval && (
        <div
          className="absolute top-0.75 h-1.5 rounded-full bg-call/35"
          style={{ left: share(interval[0]), width: share(interval[1] - interval[0]) }}
        />
      )}
      {value !== null && (
        <div className="absolute h-3 w-0.75 -translate-x-1/2 rounded-full bg-call" style={{ left: share(value) }} />
      )}
    </div>
  )
}
