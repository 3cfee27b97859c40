import { handler } from '@/lib/server/api/handler'
import { deleteScenario, saveScenario } from '@/lib/server/scenarios'

export const PUT = handler('PUT /api/scenarios/{id}', async ({ engine, params, body }) => ({
  version: await saveScenario(engine, params.id, body),
}))

export const DELETE = handler('DELETE /api/scenarios/{id}', async ({ engine, params }) => {
  await deleteScenario(engine, params.id)
  return {}
})
