import { z } from 'zod'
import { Debug } from '@/lib/loop/debug'
import { Access } from '@/lib/server/access'
import { accepted, route } from '@/lib/server/route'
import { copiesOf, deleteRuns, Doomed, listRuns } from '@/lib/server/runs'
import { findScenario } from '@/lib/server/scenarios'
import { RunFilter } from '@/lib/trace/run-filter'

const Page = RunFilter.extend({
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  before: z.string().optional(),
})

export const GET = route(({ engine, query }) => listRuns(engine, query(Page)))

export const DELETE = route(async ({ engine, body }) => {
  const doomed = await body(Doomed)
  const copies = await copiesOf(engine, doomed)
  return { deleted: await deleteRuns(engine, doomed), copies }
})

export const POST = route(async ({ engine, body }) => {
  const { scenario, message, access, debug } = await body(
    z.strictObject({ scenario: z.unknown().optional(), message: z.string(), access: Access, debug: Debug }),
  )
  // Loaded here so that listing runs does not wait for the loop and its providers.
  const { startRun } = await import('@/lib/server/turns')
  return accepted(await startRun(engine, await findScenario(engine, scenario ?? {}), message, access, debug))
})
