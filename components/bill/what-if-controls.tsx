import { Select, Switch } from '@/components/ui/fields'
import { roundStops, Slider } from '@/components/ui/slider'
import type { WhatIfOptions } from '@/lib/cost/what-if'
import { modelName } from '@/lib/trace/setup/model'
import { ModelSelect } from './model-select'
import { useListedModels } from './use-prices'

interface ControlsProps {
  options: WhatIfOptions
  onChange: (options: WhatIfOptions) => void
  /** How far the sliders reach: the largest observation, and the most sends of any. */
  mostTokens?: number
  mostSends?: number
}

const BESIDE = 'flex-row! items-center gap-2.5! [&>label]:shrink-0 [&>select]:min-h-7 [&>select]:py-0'

export function WhatIfControls({ options, onChange, mostTokens = 100_000, mostSends = 50 }: ControlsProps) {
  const models = useListedModels()
  const set = (change: WhatIfOptions) => onChange({ ...options, ...change })
  const limit = (key: 'cutTo' | 'maskAfter') => ({
    whole: true,
    min: 1,
    value: options[key],
    onChange: (value: number) => set({ [key]: value }),
    onClear: () => set({ [key]: undefined }),
  })
  return (
    <div className="space-y-1.5">
      <Slider
        label="Cut to N tokens"
        placeholder="No cut"
        stops={roundStops(10, Math.max(20, mostTokens))}
        {...limit('cutTo')}
      />
      <Slider
        label="Mask after K iterations"
        placeholder="Never"
        stops={roundStops(1, Math.max(2, mostSends))}
        {...limit('maskAfter')}
      />
      <div className="flex items-center justify-between gap-3">
        <Select
          label="Caching"
          className={`${BESIDE} [&>label]:w-12`}
          value={options.cache ?? ''}
          options={[
            ['', 'As it ran'],
            ['off', 'Off'],
            ['5m', 'On, 5 minutes'],
            ['1h', 'On, 1 hour'],
          ]}
          onChange={(cache) => set({ cache: cache || undefined })}
        />
        <Switch
          label="No retries"
          checked={options.noRetries ?? false}
          onChange={(on) => set({ noRetries: on || undefined })}
        />
      </div>
      {models.length > 0 && (
        <ModelSelect
          models={models}
          none="As it ran"
          className={`${BESIDE} [&>label]:w-12`}
          value={options.model && modelName(options.model.choice)}
          onChange={(name) => set({ model: models.find(({ choice }) => modelName(choice) === name) })}
        />
      )}
    </div>
  )
}
