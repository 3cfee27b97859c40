import { z } from 'zod'
import { tasksFromRuns } from '@/lib/server/compare'
import { route } from '@/lib/server/route'
import { Scenario } from '@/lib/trace/setup/scenario'

const Asked = z.strictObject({ runs: z.array(z.string()).min(1).max(200), scenario: Scenario.optional() })

export const POST = route(async ({ engine, body }) => {
  const { runs, scenario } = await body(Asked)
  return tasksFromRuns(engine, runs, scenario)
})
