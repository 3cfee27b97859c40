import { z } from 'zod'
import { deleteExperiment, experimentProgress, loadExperiment } from '@/lib/server/experiments'
import { route } from '@/lib/server/route'

export const GET = route<{ id: string }>(({ engine, params: { id }, query }) => {
  const { from } = query(z.object({ from: z.coerce.number().int().nonnegative().optional() }))
  return from === undefined ? loadExperiment(engine, id) : experimentProgress(engine, id, from)
})

export const DELETE = route<{ id: string }>(({ engine, params }) => deleteExperiment(engine, params.id))
