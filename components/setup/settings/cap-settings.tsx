import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { LimitField } from '@/components/ui/fields/limit-field'
import { formatCount } from '@/lib/base/format'
import type { Caps } from '@/lib/scenario/scenario'
import { UNPRICED_TOKEN_CAP } from '@/lib/scenario/setup'

export function CapSettings() {
  const { caps } = useScenario()
  const cap = (key: keyof Caps, lifted: 'none' | 'auto' = 'none') => {
    const value = caps[key]
    return {
      placeholder: value === 'auto' ? 'Automatic' : 'No cap',
      value: typeof value === 'number' ? value : undefined,
      onChange: (limit: number) => editScenario({ caps: { ...caps, [key]: limit } }),
      lift: lifted === 'auto' ? 'Make automatic' : 'Lift the cap',
      onLift: () => editScenario({ caps: { ...caps, [key]: lifted } }),
    }
  }
  return (
    <>
      <div className="grid grid-cols-2 gap-2">
        <LimitField label="Iterations" whole min={1} {...cap('iterations')} />
        <LimitField label="Tokens" whole min={1} {...cap('tokens', 'auto')} />
        <LimitField label="Cost, US dollars" unit="usd" min={0.000001} {...cap('costUsd')} />
        <LimitField label="Seconds" min={0.001} max={1_000_000} {...cap('seconds')} />
      </div>
      <p className="text-xs text-muted">
        Each is for one turn. Where a cost cap cannot apply because the model has no price, tokens are capped at{' '}
        {formatCount(UNPRICED_TOKEN_CAP)}.
      </p>
    </>
  )
}
