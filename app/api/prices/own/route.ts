import { OwnPriceChange, setOwnPrice } from '@/lib/server/prices/prices'
import { route } from '@/lib/server/route'

export const PUT = route(async ({ engine, body }) => setOwnPrice(engine, await body(OwnPriceChange)))
