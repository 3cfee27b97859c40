import { z } from 'zod'
import { forkScenario } from '@/lib/import/fork-scenario'
import { route } from '@/lib/server/route'
import { loadRun } from '@/lib/server/runs'
import { InputError } from '@/lib/text/input-error'

export const GET = route<{ id: string }>(async ({ engine, params: { id }, query }) => {
  const { step } = query(z.object({ step: z.coerce.number().int().nonnegative() }))
  const scenario = forkScenario(await loadRun(engine, id), step)
  if (!scenario) throw new InputError(`Event ${step} of run ${id} is not a step of an imported trace.`)
  return { scenario }
})
