import { z } from 'zod'
import { ExperimentRequest, listExperiments, startExperiment } from '@/lib/server/experiments'
import { kindNamed } from '@/lib/server/experiments-kinds'
import { accepted, route } from '@/lib/server/route'

export const GET = route(async ({ engine, query }) => ({
  experiments: await listExperiments(engine, query(z.object({ kind: z.string().optional() })).kind),
}))

export const POST = route(async ({ engine, body }) => {
  const { kind: name, request, limit, access } = await body(ExperimentRequest)
  const kind = await kindNamed(name)
  return accepted(await startExperiment(engine, kind, await kind.resolve(engine, request, access), limit, access))
})
