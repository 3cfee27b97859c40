import { bind } from '@/components/ui/fields/bind'
import { NumberField } from '@/components/ui/fields/fields'
import { LimitField } from '@/components/ui/fields/limit-field'
import type { Limit, Spend } from '@/lib/experiments/attempt'
import { isUnknown } from '@/lib/experiments/experiment'

interface LimitProps {
  limit: Limit
  /** Decides which limits apply: money for a model with a price, tokens for one without. */
  estimate?: Spend
  onChange: (limit: Limit) => void
}

export function LimitFields({ limit, estimate, onChange }: LimitProps) {
  const unpriced = estimate?.unpricedTokens ?? 0
  return (
    <div className="flex flex-wrap items-start gap-2 *:w-36">
      {(unpriced === 0 || unpriced !== estimate?.tokens) && (
        <LimitField
          label="Spending limit ($)"
          unit="usd"
          placeholder="none"
          min={0.000001}
          value={limit.costUsd ?? undefined}
          onChange={(costUsd) => onChange({ ...limit, costUsd })}
          lift="Lift the limit"
          onLift={() => onChange({ ...limit, costUsd: null })}
        />
      )}
      {(unpriced > 0 || (estimate && isUnknown(estimate))) && (
        <LimitField
          label="Token limit"
          hint={unpriced === 0 ? 'For a model with no price' : undefined}
          placeholder="none"
          whole
          min={1}
          value={limit.tokens ?? undefined}
          onChange={(tokens) => onChange({ ...limit, tokens })}
          lift="Lift the limit"
          onLift={() => onChange({ ...limit, tokens: null })}
        />
      )}
      <NumberField label="Attempts at once" whole min={1} max={32} {...bind(limit, onChange)('concurrency')} />
    </div>
  )
}
