import { z } from 'zod'
import { Limit } from '@/lib/experiments/trial'
import { Access } from '@/lib/server/access'
import { resumeExperiment } from '@/lib/server/experiments'
import { accepted, route } from '@/lib/server/route'

export const POST = route<{ id: string }>(async ({ engine, params, body }) => {
  const { access, limit } = await body(z.strictObject({ access: Access, limit: Limit.unwrap().optional() }))
  return accepted(await resumeExperiment(engine, params.id, access, limit))
})
