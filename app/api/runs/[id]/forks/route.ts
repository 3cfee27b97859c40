import { z } from 'zod'
import { Debug } from '@/lib/loop/debug'
import { ForkEdits } from '@/lib/loop/fork'
import { Access } from '@/lib/server/access'
import { accepted, route } from '@/lib/server/route'
import { forkAt } from '@/lib/server/turns'
import { Scenario } from '@/lib/trace/setup/scenario'

const Fork = z.strictObject({
  step: z.int().nonnegative(),
  edits: ForkEdits.default({}),
  scenario: Scenario.optional(),
  access: Access,
  debug: Debug,
})

export const POST = route<{ id: string }>(async ({ engine, params, body }) => {
  const { access, debug, ...fork } = await body(Fork)
  return accepted(await forkAt(engine, params.id, fork, access, debug))
})
