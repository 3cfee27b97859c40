import { z } from 'zod'
import { Debug } from '@/lib/loop/debug'
import { Access } from '@/lib/server/access'
import { accepted, route } from '@/lib/server/route'
import { followUp } from '@/lib/server/turns'
import { Scenario } from '@/lib/trace/setup/scenario'

export const POST = route<{ id: string }>(async ({ engine, params, body }) => {
  const { access, debug, ...turn } = await body(
    z.strictObject({ message: z.string(), scenario: Scenario.optional(), access: Access, debug: Debug }),
  )
  return accepted(await followUp(engine, params.id, turn, access, debug))
})
