import { z } from 'zod'
import { Access } from '@/lib/server/access'
import { accepted, route } from '@/lib/server/route'
import { listRuns } from '@/lib/server/runs'
import { findScenario } from '@/lib/server/scenarios'

const Page = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  before: z
    .string()
    .regex(/^\d{1,16}-\w+$/, 'expected the "next" of the page before')
    .optional(),
})

export const GET = route(async ({ engine, query }) => {
  const { limit, before } = query(Page)
  const [createdAt, id] = before?.split('-') ?? []
  const runs = await listRuns(engine, limit, id === undefined ? undefined : { createdAt: Number(createdAt), id })
  const last = runs[limit - 1]
  return { runs, next: last ? `${last.createdAt}-${last.id}` : null }
})

export const POST = route(async ({ engine, body }) => {
  const { scenario, message, access } = await body(
    z.strictObject({ scenario: z.unknown().optional(), message: z.string(), access: Access }),
  )
  // Loaded here so that listing runs does not wait for the loop and its providers.
  const { startRun } = await import('@/lib/server/turns')
  return accepted(await startRun(engine, await findScenario(engine, scenario ?? {}), message, access))
})
