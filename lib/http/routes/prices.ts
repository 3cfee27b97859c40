import { z } from 'zod'
import type { ListedPrice } from '../../cost/prices/price-of'
import { type OwnPrice, OwnPriceChange } from '../../cost/prices/own-price'
import { ModelChoice, type Price } from '../../scenario/model-schema'
import type { UnpricedModel } from '../../engine/prices/backfill'
import { PriceChange, PriceStatus } from '../../engine/answer-schemas'
import { internal, type RouteTable } from '../route-spec'

export const PRICE_ROUTES = {
  'GET /api/prices/status': {
    summary: "Gives the price list's date, and your own prices",
    role: 'learner',
    answer: PriceStatus,
  },
  'POST /api/prices/update': {
    summary: 'Fetches the published price list, and prices the stored runs that lacked a price',
    role: 'admin',
    answer: PriceChange.extend({ updated: z.boolean() }),
  },
  'PUT /api/prices/own': {
    summary:
      'Sets your own price for a model, or removes it with null. It answers 409 if `version` is not the stored one',
    role: 'admin',
    body: OwnPriceChange,
    answer: PriceChange,
  },
  'GET /api/prices': {
    summary: 'Lists the price of every known model',
    role: 'learner',
    ...internal<{ prices: ListedPrice[] }>(),
  },
  'POST /api/prices': {
    summary: "Gives one model's price: the one in use, the listed one and your own",
    role: 'learner',
    body: ModelChoice,
    ...internal<{ price: Price | null; listed: Price | null; own: OwnPrice | null }>(),
  },
  'GET /api/prices/unpriced': {
    summary: 'Lists the models of stored runs that have no price',
    role: 'learner',
    ...internal<{ models: UnpricedModel[] }>(),
  },
} satisfies RouteTable
