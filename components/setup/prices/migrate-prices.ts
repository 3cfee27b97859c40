import stringify from 'safe-stable-stringify'
import { ApiError, call } from '@/components/api/call'
import { editScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { at, parseJson } from '@/lib/base/json-path'
import { modelName } from '@/lib/scenario/model'

/** Moves the prices that the browser holds under `key` to the server. Prices that the server already has are kept. */
export async function migratePrices(key: string): Promise<void> {
  const held = Object.entries(at(parseJson(localStorage.getItem(key) ?? ''), 'state') ?? {})
  for (const [name, price] of held) {
    const space = name.lastIndexOf(' ')
    const body = { model: name.slice(0, space), baseUrl: name.slice(space + 1) || undefined, price, version: null }
    try {
      await call('PUT /api/prices/own', { body })
    } catch (error) {
      // Any other failure leaves them all in the browser, for the next visit.
      if (error instanceof ApiError && [400, 409].includes(error.status)) continue
      throw error
    }
    // The chosen model holds a copy, which would hide later changes to the saved price.
    const { model } = useScenarios.getState()
    if (name === `${modelName(model)} ${model.baseUrl ?? ''}` && stringify(model.price) === stringify(price))
      editScenario({ model: { ...model, price: undefined } })
  }
  localStorage.removeItem(key)
}
