import { useMemo } from 'react'
import { usePriceOf } from '@/components/state/prices/use-prices'
import { type CalculatorInput, ratesText, readRates } from '@/lib/cost/calculator/calculator-input'
import { modelName, type PricedModel, splitModelName } from '@/lib/scenario/model'
import { ModelChoice } from '@/lib/scenario/model-schema'

/** The input's model, at the price in the link if that differs from the one it has here. */
export function usePricedModel({ model: name, rates }: CalculatorInput, models: PricedModel[]) {
  const choice = useMemo(() => (name ? ModelChoice.parse(splitModelName(name)) : undefined), [name])
  const listed = models.find((each) => modelName(each.choice) === name)
  const { price: found, error } = usePriceOf(listed ? undefined : choice)
  const here = listed ? listed.price : found
  const isLinked = rates !== undefined && !(here && ratesText(here) === rates)
  const model = useMemo((): PricedModel | undefined => {
    const linked = isLinked && readRates(rates)
    return choice && { choice, price: linked ? { ...linked, source: 'override' } : (here ?? null) }
  }, [choice, here, isLinked, rates])
  return { model, isLinked, isUnpriced: here === null, error }
}
