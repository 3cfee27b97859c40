import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { editScenario, useScenarios } from '@/components/scenario/scenario-store'
import { type ModelChoice, modelName, type Price } from '@/lib/trace/setup/model'

/** The prices that the person has typed, by model and address. */
const useOwnPrices = create(persist<Record<string, ModelChoice['price']>>(() => ({}), { name: 'turnscope.prices' }))

const keyOf = (choice: ModelChoice) => `${modelName(choice)} ${choice.baseUrl ?? ''}`

export function ownPriceOf(choice: ModelChoice): Price | undefined {
  const price = useOwnPrices.getState()[keyOf(choice)]
  return price && { ...price, source: 'override' }
}

/** Sets or clears the price of the current model, and remembers that for when it is chosen again. */
export function setOwnPrice(price: ModelChoice['price']): void {
  const { model } = useScenarios.getState()
  useOwnPrices.setState({ [keyOf(model)]: price })
  editScenario({ model: { ...model, price } })
}

/** From now on, a model that is chosen with no price gets the one that was last typed for it. */
export function restoreOwnPrices(): void {
  let seen: string | undefined
  function restore(): void {
    const { model, scenario } = useScenarios.getState()
    if (!scenario || seen === keyOf(model)) return
    seen = keyOf(model)
    const price = useOwnPrices.getState()[seen]
    if (price && !model.price) editScenario({ model: { ...model, price } })
  }
  useScenarios.subscribe(restore)
  restore()
}
