import { z } from 'zod'
import { EXPORT_FORMATS } from '@/lib/experiments/experiment'
import { exportExperiment } from '@/lib/server/experiments'
import { route } from '@/lib/server/route'

export const GET = route<{ id: string }>(async ({ engine, params, query }) => {
  const { format, everything } = query(
    z.object({ format: z.enum(EXPORT_FORMATS).default('json'), everything: z.stringbool().optional() }),
  )
  return new Response(await exportExperiment(engine, params.id, format, everything))
})
