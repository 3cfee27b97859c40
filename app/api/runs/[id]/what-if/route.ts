import { z } from 'zod'
import { route } from '@/lib/server/route'
import { loadRun } from '@/lib/server/runs'
import { underPolicy } from '@/lib/server/what-if-policy'

const Body = z.strictObject({ policy: z.string(), tool: z.string().optional() })

export const POST = route<{ id: string }>(async ({ engine, params, body }) => {
  const question = await body(Body)
  return underPolicy(await loadRun(engine, params.id), question)
})
