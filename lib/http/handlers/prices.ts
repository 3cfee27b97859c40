import { listPriceOf, listPrices, ownPriceOf, priceOf } from '../../cost/prices/price-of'
import { logFailure } from '../../engine/log-failure'
import { backfillPrices, unpricedModels } from '../../engine/prices/backfill'
import { priceStatus, setOwnPrice, updatePrices } from '../../engine/prices/prices'
import type { Handlers } from '../handler'
import type { PRICE_ROUTES } from '../routes/prices'
import { sharedEngine } from '../shared-engine'

export const handlers: Handlers<typeof PRICE_ROUTES> = {
  'GET /api/prices/status'({ context }) {
    // A run may have been running when its price came. That is the project's work, whoever asks.
    sharedEngine(context.project).then(backfillPrices).catch(logFailure)
    return priceStatus()
  },
  'POST /api/prices/update': ({ context }) => updatePrices(context),
  'PUT /api/prices/own': ({ context, body }) => setOwnPrice(context, body),
  'GET /api/prices': () => ({ prices: listPrices(Date.now()) }),
  'POST /api/prices'({ body: choice }) {
    const now = Date.now()
    return { price: priceOf(choice, now), listed: listPriceOf(choice, now), own: ownPriceOf(choice) ?? null }
  },
  'GET /api/prices/unpriced': async ({ context }) => ({ models: await unpricedModels(context) }),
}
