import { Select } from '@/components/ui/fields'
import { ratesWords } from '@/lib/cost/prices/price-words'
import { modelName, type PricedModel } from '@/lib/scenario/model'

interface ModelSelectProps {
  models: PricedModel[]
  /** `PROVIDER:ID`, which need not be one of `models`. */
  value: string | undefined
  /** The words for choosing no model. */
  none: string
  className?: string
  onChange: (name: string | undefined) => void
}

export function ModelSelect({ models, value, none, className, onChange }: ModelSelectProps) {
  const names = new Map([['', none]])
  if (value) names.set(value, value)
  for (const { choice, price } of models)
    names.set(modelName(choice), `${modelName(choice)} · ${price ? ratesWords(price) : 'no price'}`)
  return (
    <Select
      label="Model"
      className={className}
      value={value ?? ''}
      options={[...names]}
      onChange={(name) => onChange(name || undefined)}
    />
  )
}
