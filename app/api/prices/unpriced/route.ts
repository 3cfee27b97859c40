import { unpricedModels } from '@/lib/server/prices/backfill'
import { route } from '@/lib/server/route'

export const GET = route(async ({ engine }) => ({ models: await unpricedModels(engine) }))
