import { useEffect, useState } from 'react'
import { TracedTotals } from '@/components/run/steps/traced-totals'
import { useRunState } from '@/components/state/run/run-view'
import { formatCount, formatMs, formatUsd } from '@/lib/base/format'
import { spentWords } from '@/lib/cost/prices/price-words'
import { limitsOf } from '@/lib/scenario/setup'
import { statusOf, type Turn } from '@/lib/trace/run'

interface MeterProps {
  name: string
  used: number
  cap: number | null
  format: (value: number) => string
  unit?: string
  about?: string
  /** This cap ended the turn. */
  tripped: boolean
}

function Meter({ name, used, cap, format, unit = '', about = '', tripped }: MeterProps) {
  const text = `${about}${format(used)}${cap === null ? '' : ` / ${format(cap)}`}${unit}`
  const share = cap === null ? 0 : Math.min(used / cap, 1)
  return (
    <div
      title={`${name} this turn${cap === null ? ', with no cap' : ''}`}
      className={`min-w-14 text-xs whitespace-nowrap tabular-nums ${tripped ? 'font-semibold text-bad' : 'text-muted'}`}
    >
      <span aria-hidden>{text}</span>
      <div
        role="meter"
        aria-label={name}
        aria-valuenow={Math.round(share * 100)}
        aria-valuetext={text}
        className={`mt-0.5 h-[3px] rounded-full ${cap === null ? '' : 'bg-line'}`}
      >
        <div
          className={`h-full rounded-full transition-[width] ${tripped ? 'bg-bad' : 'bg-ink'}`}
          style={{ width: `${share * 100}%` }}
        />
      </div>
    </div>
  )
}

/** The time since `ms` last changed, while the turn is running. */
function useTimeSince(ms: number, running: boolean): number {
  const [since, setSince] = useState({ ms, more: 0 })
  useEffect(() => {
    if (!running) return
    const start = Date.now()
    const timer = setInterval(() => setSince({ ms, more: Date.now() - start }), 500)
    return () => clearInterval(timer)
  }, [ms, running])
  return running && since.ms === ms ? since.more : 0
}

export function Meters({ turn }: { turn: Turn }) {
  const { setup, spent, iterations, stopped } = turn
  const imported = useRunState((state) => state.whole?.imported !== undefined)
  const limits = limitsOf(setup)
  const more = useTimeSince(
    spent.ms,
    useRunState(({ whole }) => whole !== undefined && statusOf(whole) === 'running' && !whole.asked) &&
      !stopped &&
      setup.model.choice.provider !== 'scripted',
  )
  const used = Math.min(iterations.length, limits.iterations ?? Infinity)
  const about = spent.estimated ? '≈ ' : ''
  const reason = stopped?.reason
  if (imported) return <TracedTotals turn={turn} />
  return (
    <div className="flex flex-wrap gap-x-3.5">
      <Meter
        name="Iterations"
        used={used}
        cap={limits.iterations}
        format={formatCount}
        unit=" iterations"
        tripped={reason === 'iteration-cap'}
      />
      <Meter
        name="Tokens"
        about={about}
        used={spent.tokens}
        cap={limits.tokens}
        format={formatCount}
        unit=" tokens"
        tripped={reason === 'token-cap'}
      />
      {setup.model.price ? (
        <Meter
          name="Cost"
          about={about}
          used={spent.costUsd}
          cap={limits.costUsd}
          format={formatUsd}
          tripped={reason === 'cost-cap'}
        />
      ) : (
        <span
          title="This model had no price when the turn began, so the cost cap cannot apply."
          className="text-xs text-muted"
        >
          {spent.costUsd > 0 && !spent.incomplete ? spentWords(spent) : 'no price'}
        </span>
      )}
      <Meter name="Time" used={spent.ms + more} cap={limits.ms} format={formatMs} tripped={reason === 'time-cap'} />
    </div>
  )
}
