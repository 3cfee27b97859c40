import { z } from 'zod'
import { Action } from '@/lib/loop/actions'
import { Debug } from '@/lib/loop/debug'
import { Access } from '@/lib/server/access'
import { accepted, route } from '@/lib/server/route'
import { continueRun } from '@/lib/server/turns'

export const POST = route<{ id: string }>(async ({ engine, params, body }) => {
  const { action, access, debug } = await body(z.strictObject({ action: Action, access: Access, debug: Debug }))
  return accepted(await continueRun(engine, params.id, { action, via: 'browser' }, access, debug))
})
