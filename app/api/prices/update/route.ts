import { updatePrices } from '@/lib/server/prices/prices'
import { route } from '@/lib/server/route'

export const POST = route(({ engine }) => updatePrices(engine))
