import { NumberField } from '@/components/ui/fields'
import type { Limit, Spend } from '@/lib/experiments/trial'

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
        <NumberField
          label="Spending limit ($)"
          placeholder="none"
          min={0.000001}
          value={limit.costUsd ?? undefined}
          onChange={(costUsd) => onChange({ ...limit, costUsd })}
          onClear={() => onChange({ ...limit, costUsd: null })}
        />
      )}
      {unpriced > 0 && (
        <NumberField
          label="Token limit"
          placeholder="none"
          whole
          min={1}
          value={limit.tokens ?? undefined}
          onChange={(tokens) => onChange({ ...limit, tokens })}
          onClear={() => onChange({ ...limit, tokens: null })}
        />
      )}
      <NumberField
        label="Trials at once"
        whole
        min={1}
        max={32}
        value={limit.concurrency}
        onChange={(concurrency) => onChange({ ...limit, concurrency })}
      />
    </div>
  )
}
