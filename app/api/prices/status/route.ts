import { logFailure } from '@/lib/server/log-failure'
import { backfillPrices } from '@/lib/server/prices/backfill'
import { priceStatus } from '@/lib/server/prices/prices'
import { route } from '@/lib/server/route'

export const GET = route(async ({ engine }) => {
  // A run may have been running when its price came.
  backfillPrices(engine).catch(logFailure)
  return priceStatus()
})
