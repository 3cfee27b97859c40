import { handler } from '@/lib/server/api/handler'
import { listScenarios } from '@/lib/server/scenarios'

export const GET = handler('GET /api/scenarios', async ({ engine }) => ({ scenarios: await listScenarios(engine) }))
