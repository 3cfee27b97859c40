import { PickModelButton } from '@/components/setup/model/model-button'
import { PriceSettings } from '@/components/setup/prices/price-settings'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { bindChanges } from '@/components/ui/fields/bind'
import { Button } from '@/components/ui/button'
import { NumberField, Switch } from '@/components/ui/fields/fields'
import { OptionalSelect } from '@/components/ui/fields/optional-select'
import { PROVIDERS, takesCacheMarks } from '@/lib/models/providers'
import { dataStoresOf, type HostedTool, type ModelChoice, modelName } from '@/lib/scenario/model'

const EFFORTS = ['none', 'low', 'medium', 'high'] as const
const CACHES = [
  ['5m', '5 minutes'],
  ['1h', '1 hour'],
] as const
const HOSTED: Record<HostedTool, string> = { 'web-search': 'Web search', 'code-execution': 'Code execution' }

function CheaperModel() {
  const { cheaper, model } = useScenario()
  const set = (change: Partial<typeof cheaper>) =>
    editScenario({ cheaper: { model, afterShare: 0.5, ...cheaper, ...change } })
  return (
    <div className="space-y-2">
      <div className="flex gap-1.5">
        <PickModelButton
          small
          className="min-w-0 shrink!"
          model={cheaper?.model ?? model}
          onPick={(next) => set({ model: next })}
        >
          <span className="truncate">
            {cheaper ? `Cheaper model: ${modelName(cheaper.model)}` : 'Add a cheaper model'}
          </span>
        </PickModelButton>
        {cheaper && (
          <Button small look="quiet" onClick={() => editScenario({ cheaper: undefined })}>
            Remove
          </Button>
        )}
      </div>
      {cheaper && (
        <NumberField
          label="It takes over at this share of the budget"
          max={1}
          {...bindChanges(cheaper, set)('afterShare')}
        />
      )}
    </div>
  )
}

export function ModelSettings() {
  const { model } = useScenario()
  const { wire, hostedTools = [] } = PROVIDERS[model.provider]
  const set = (change: Partial<ModelChoice>) => editScenario({ model: { ...model, ...change } })
  const field = bindChanges(model, set)
  const number = (key: 'temperature' | 'maxOutputTokens') => ({
    placeholder: 'Default',
    ...field(key),
    onClear: () => set({ [key]: undefined }),
  })
  const host = (tool: HostedTool, on: boolean) =>
    set({ hostedTools: [...(model.hostedTools ?? []).filter((other) => other !== tool), ...(on ? [tool] : [])] })
  return (
    <>
      {wire === 'scripted' ? (
        <p className="text-xs text-muted">The scripted model’s rules are under “script” in the YAML.</p>
      ) : (
        <div className="grid grid-cols-2 gap-2">
          <NumberField label="Temperature" max={2} {...number('temperature')} />
          <NumberField label="Output limit" whole min={1} {...number('maxOutputTokens')} />
          <OptionalSelect label="Reasoning" none="Default" options={EFFORTS} {...field('reasoning')} />
          {takesCacheMarks(model) && (
            <OptionalSelect label="Prompt cache" none="Off" options={CACHES} {...field('cache')} />
          )}
        </div>
      )}
      {hostedTools.map((tool) => (
        <Switch
          key={tool}
          label={`${HOSTED[tool]}, run by the provider`}
          hint="Our call guards cannot reach it."
          value={model.hostedTools?.includes(tool) ?? false}
          onChange={(on) => host(tool, on)}
        />
      ))}
      {model.provider === 'vertex' && (
        <p className="text-xs break-words text-muted">
          {dataStoresOf(model).length > 0
            ? `The provider also searches ${dataStoresOf(model).join(' and ')}. Change that in the model picker.`
            : 'To let it search your documents, name a data store in the model picker.'}
        </p>
      )}
      <PriceSettings />
      <CheaperModel />
    </>
  )
}
