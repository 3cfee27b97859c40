import { z } from 'zod'
import { replayRun } from '@/lib/server/replay-run'
import { route } from '@/lib/server/route'
import { loadRun } from '@/lib/server/runs'
import { Scenario } from '@/lib/trace/setup/scenario'

export const POST = route<{ id: string }>(async ({ engine, params, body }) => {
  const { scenario } = await body(z.strictObject({ scenario: Scenario.optional() }))
  return replayRun(await loadRun(engine, params.id), scenario)
})
