import { DAY_MS } from '../../base/utc-day'
import { priceList } from '../../cost/prices/price-of'
import { fetchList, whyStaler } from '../../cost/prices/fetch-list'
import { pricesInUse } from '../../cost/prices/price-list'
import { type OwnPriceChange, targetPartsOf, targetKey } from '../../cost/prices/own-price'
import { sumOf } from '../../base/sum'
import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import type { PriceStatus, PriceChange } from '../answer-schemas'
import type { Engine } from '../engine'
import { backfillPrices } from './backfill'
import { loadPrices } from './load-prices'

const MONTH_MS = 31 * DAY_MS

export function priceStatus(now = Date.now()): PriceStatus {
  const { date, vendors } = priceList()
  const { own, version } = pricesInUse()
  const models = sumOf(vendors, (vendor) => vendor.models.length)
  return { date, stale: now - Date.parse(date) > MONTH_MS, models, own, version }
}

async function changed(engine: Engine, what: string): Promise<PriceChange> {
  await loadPrices(engine.store)
  const pricedRuns = await backfillPrices(engine)
  const gained = pricedRuns > 0 ? ` That priced ${plural(pricedRuns, 'stored run')}.` : ''
  return { ...priceStatus(), pricedRuns, message: what + gained }
}

/** The one place where prices are fetched. */
export async function updatePrices(engine: Engine): Promise<PriceChange & { updated: boolean }> {
  const list = await fetchList()
  const staler = whyStaler(list, priceList())
  if (!staler) await engine.store.prices.saveList(list)
  const what = staler ? `${staler} Yours was kept.` : `The price list is now that of ${list.date}.`
  return { ...(await changed(engine, what)), updated: !staler }
}

export async function setOwnPrice(engine: Engine, change: OwnPriceChange): Promise<PriceChange> {
  const { price, version, ...target } = change
  const { provider, id } = targetPartsOf(target)
  if (!id && provider !== 'scripted' && provider !== 'human')
    throw new InputError(`"${target.model}" names no model. Write ID or PROVIDER:ID.`)
  await engine.store.prices.setOwn(targetKey(target), price && { ...target, price }, version)
  return changed(engine, `Your price for ${target.model} is ${price ? 'saved' : 'removed'}.`)
}
