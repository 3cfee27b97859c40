import { existsSync } from 'node:fs'
import { type PriceList, pricesInUse, setPricesInUse } from '../../cost/prices/price-list'
import type { OwnPrice } from '../../cost/prices/own-price'
import { databaseFile } from '../../store/sqlite/databases'
import type { Store } from '../../store/store'
import { databaseAddress, homePath, openHome } from '../home'

/** Makes the data folder's prices the ones in use. */
export async function loadPrices({ prices }: Store): Promise<void> {
  const { version } = await prices.state()
  setPricesInUse({ version, own: await prices.own<OwnPrice>(), fetched: await prices.list<PriceList>() })
}

/** Another process may have changed them. */
export async function refreshPrices(store: Store): Promise<void> {
  if ((await store.prices.state()).version !== pricesInUse().version) await loadPrices(store)
}

/** For a command that stores nothing, and so must not make a data folder. */
export async function loadPricesIfAny(): Promise<void> {
  if (!databaseAddress() && !existsSync(databaseFile(homePath()))) return
  const storage = await openHome()
  await storage
    .project()
    .then(loadPrices)
    .finally(() => storage.close())
}
