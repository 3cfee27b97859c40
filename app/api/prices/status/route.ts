import { priceStatus } from '@/lib/server/prices/prices'
import { route } from '@/lib/server/route'

export const GET = route(async () => priceStatus())
