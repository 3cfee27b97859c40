import { z } from 'zod'
import { Debug } from '@/lib/loop/debug'
import { Access } from '@/lib/server/access'
import { accepted, route } from '@/lib/server/route'
import { deleteRuns, listRuns } from '@/lib/server/runs'
import { findScenario } from '@/lib/server/scenarios'
import { RunFilter } from '@/lib/trace/run-filter'

const Page = RunFilter.extend({
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  before: z.string().optional(),
})

const Doomed = z.union(
  [z.strictObject({ ids: z.array(z.string()) }), z.strictObject({ filter: RunFilter, upTo: z.int().optional() })],
  { error: 'expected either "ids", or a "filter" with the parts that the list takes' },
)

export const GET = route(({ engine, query }) => listRuns(engine, query(Page)))

export const DELETE = route(async ({ engine, body }) => ({ deleted: await deleteRuns(engine, await body(Doomed)) }))

export const POST = route(async ({ engine, body }) => {
  const { scenario, message, access, debug } = await body(
    z.strictObject({ scenario: z.unknown().optional(), message: z.string(), access: Access, debug: Debug }),
  )
  // Loaded here so that listing runs does not wait for the loop and its providers.
  const { startRun } = await import('@/lib/server/turns')
  return accepted(await startRun(engine, await findScenario(engine, scenario ?? {}), message, access, debug))
})
