import { estimateOf, ExperimentRequest } from '@/lib/server/experiments'
import { kindNamed } from '@/lib/server/experiments-kinds'
import { route } from '@/lib/server/route'

export const POST = route(async ({ engine, body }) => {
  const { kind: name, request, access } = await body(ExperimentRequest)
  const kind = await kindNamed(name)
  return estimateOf(kind.plan(await kind.resolve(engine, request, access)))
})
