import { PickField, PolicySelect } from '@/components/setup/policy/policy-editor'
import { ModelSelect } from '@/components/setup/prices/model-select'
import { useListedModels } from '@/components/state/prices/use-prices'
import { bind } from '@/components/ui/fields/bind'
import { Switch } from '@/components/ui/fields/fields'
import { OptionalSelect } from '@/components/ui/fields/optional-select'
import { roundStops, Slider } from '@/components/ui/fields/slider'
import type { WhatIfQuestion } from '@/lib/cost/what-if/what-if'
import { parsePolicy } from '@/lib/policies/policy'
import { modelName } from '@/lib/scenario/model'

interface ControlsProps {
  options: WhatIfQuestion
  onChange: (options: WhatIfQuestion) => void
  /** The tools that a policy can be tried for, and the run whose results `pick` shows. */
  tools: string[]
  run?: string
  /** How far the sliders reach: the largest observation, and the most sends of any. */
  mostTokens?: number
  mostSends?: number
}

const BESIDE = 'flex-row! items-center gap-2.5! [&>label]:shrink-0 [&>select]:min-h-7 [&>select]:py-0'
const LABELLED = `${BESIDE} [&>label]:w-12`
const CACHES = [
  ['off', 'Off'],
  ['5m', 'On, 5 minutes'],
  ['1h', 'On, 1 hour'],
] as const

export function WhatIfControls({ options, onChange, tools, run, mostTokens = 100_000, mostSends = 50 }: ControlsProps) {
  const models = useListedModels()
  const set = (change: WhatIfQuestion) => onChange({ ...options, ...change })
  const field = bind(options, onChange)
  const { tool } = options
  const policy = options.policy === undefined ? undefined : parsePolicy(options.policy)
  const count = {
    whole: true,
    min: 1,
    max: 1e9,
    onChange: (value: number) => set({ policy: `${policy?.kind}:${value}` }),
  }
  return (
    <div className="space-y-1.5">
      <div className="flex items-center gap-2.5">
        <PolicySelect
          label="Policy"
          none="As it ran"
          className={`${LABELLED} flex-3`}
          value={options.policy}
          onChange={(chosen) => set({ policy: chosen, tool: chosen && tool })}
        />
        {policy && (
          <OptionalSelect
            bare
            label="Tools under the policy"
            none="All tools"
            className={`${BESIDE} flex-2`}
            options={[...new Set(tool ? [...tools, tool] : tools)]}
            {...field('tool')}
          />
        )}
      </div>
      {policy && 'tokens' in policy && (
        <Slider
          key={policy.kind}
          label={policy.kind === 'head' ? 'Cut to N tokens' : 'Tokens in a page'}
          stops={roundStops(50, Math.max(1000, mostTokens))}
          value={policy.tokens}
          {...count}
        />
      )}
      {policy?.kind === 'mask' && (
        <Slider
          label="Mask after K iterations"
          stops={roundStops(1, Math.max(2, mostSends))}
          value={policy.iterations}
          {...count}
        />
      )}
      {policy?.kind === 'pick' && (
        <PickField
          bare
          expression={policy.expression}
          tool={tool}
          run={run}
          onChange={(chosen) => set({ policy: chosen })}
        />
      )}
      <div className="flex items-center justify-between gap-3">
        <OptionalSelect label="Caching" none="As it ran" className={LABELLED} options={CACHES} {...field('cache')} />
        <Switch
          label="No retries"
          value={options.noRetries ?? false}
          onChange={(on) => set({ noRetries: on || undefined })}
        />
      </div>
      {models.length > 0 && (
        <ModelSelect
          models={models}
          none="As it ran"
          className={LABELLED}
          value={options.model && modelName(options.model.choice)}
          onChange={(name) => set({ model: models.find(({ choice }) => modelName(choice) === name) })}
        />
      )}
    </div>
  )
}
