import { listPriceOf, listPrices, ownPriceOf, priceOf } from '@/lib/cost/price-of'
import { route } from '@/lib/server/route'
import { ModelChoice } from '@/lib/trace/setup/model'

export const GET = route(async () => ({ prices: listPrices(Date.now()) }))

export const POST = route(async ({ body }) => {
  const [choice, now] = [await body(ModelChoice), Date.now()]
  return { price: priceOf(choice, now), listed: listPriceOf(choice, now), own: ownPriceOf(choice) ?? null }
})
