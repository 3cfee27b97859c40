import { route } from '@/lib/server/route'
import { listScenarios } from '@/lib/server/scenarios'

export const GET = route(async ({ engine }) => ({ scenarios: await listScenarios(engine) }))
