import { listPrices, priceOf } from '@/lib/cost/price-of'
import { route } from '@/lib/server/route'
import { ModelChoice } from '@/lib/trace/setup/model'

export const GET = route(async () => ({ prices: listPrices(Date.now()) }))

export const POST = route(async ({ body }) => ({ price: priceOf(await body(ModelChoice), Date.now()) }))
