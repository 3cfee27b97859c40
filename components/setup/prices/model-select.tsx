import { OptionalSelect } from '@/components/ui/fields/optional-select'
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

export function ModelSelect({ models, value, ...select }: ModelSelectProps) {
  const names = new Map<string, string>()
  if (value) names.set(value, value)
  for (const { choice, price } of models)
    names.set(modelName(choice), `${modelName(choice)} · ${price ? ratesWords(price) : 'no price'}`)
  return <OptionalSelect label="Model" value={value} options={[...names]} {...select} />
}
