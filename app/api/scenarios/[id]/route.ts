import { z } from 'zod'
import { Access } from '@/lib/server/access'
import { route } from '@/lib/server/route'
import { saveScenario } from '@/lib/server/scenarios'
import { Scenario } from '@/lib/trace/setup/scenario'

export const PUT = route<{ id: string }>(async ({ engine, params, body }) => {
  const { scenario, access } = await body(z.strictObject({ scenario: Scenario, access: Access }))
  await saveScenario(engine, params.id, scenario, access)
})

export const DELETE = route<{ id: string }>(({ engine, params }) => engine.store.deleteScenario(params.id))
