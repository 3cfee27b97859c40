import { Pause } from 'lucide-react'
import { NODE_HEIGHT } from '@/components/state/run/layout'
import type { RunState } from '@/components/state/run/run-store'
import type { Lanes } from './geometry'

const BOX = 'absolute flex flex-col justify-center gap-0.5 rounded-lg border border-dashed border-guard bg-surface px-2'

/** A line under the last step, for what the proxy holds. A request is not a step of the run until it is let go. */
export function HeldStep({ held, lanes: { lanes } }: { held: NonNullable<RunState['held']>; lanes: Lanes }) {
  const { stage, model, results } = held
  const boxIn = (lane: number) => ({ left: lanes[lane]?.x, width: lanes[lane]?.width, height: NODE_HEIGHT })
  return (
    <div role="group" aria-label="Held step" className="relative shrink-0" style={{ height: NODE_HEIGHT + 24 }}>
      <p className={BOX} style={boxIn(0)}>
        <span className="flex items-center gap-1 font-semibold text-guard">
          <Pause size={13} className="shrink-0" /> {stage === 'request' ? 'Request held' : 'Reply held'}
        </span>
        <code className="truncate text-xs">{model}</code>
        <span className="truncate text-xs text-muted">
          {stage === 'request' ? 'not sent yet' : 'not with your agent yet'}
        </span>
      </p>
      {results.length > 0 && (
        <p className={BOX} style={boxIn(3)}>
          <span className="truncate font-semibold">{results.length > 1 ? `${results.length} results` : 'Result'}</span>
          <code className="truncate text-xs">{results[0]}</code>
          <span className="truncate text-xs text-muted">in the held request</span>
        </p>
      )}
    </div>
  )
}
