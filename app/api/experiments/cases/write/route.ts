import { z } from 'zod'
import { WrittenCount } from '@/lib/experiments/selection/case'
import { Access } from '@/lib/server/access'
import { writeCases } from '@/lib/server/experiments-writing'
import { route } from '@/lib/server/route'
import { Scenario } from '@/lib/trace/setup/scenario'

export const POST = route(async ({ engine, signal, body }) => {
  const { scenario, count, access } = await body(
    z.strictObject({ scenario: Scenario, count: WrittenCount, access: Access }),
  )
  return writeCases({ engine, access, signal }, scenario, count)
})
