import { z } from 'zod'
import { Access } from '@/lib/server/access'
import { previewSetup } from '@/lib/server/preview-setup'
import { route } from '@/lib/server/route'
import { Scenario } from '@/lib/trace/setup/scenario'

export const POST = route(async ({ engine, body }) => {
  const { scenario, access } = await body(z.strictObject({ scenario: Scenario, access: Access }))
  return previewSetup(engine, scenario, access)
})
