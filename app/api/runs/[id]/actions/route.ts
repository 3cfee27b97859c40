import { z } from 'zod'
import { Action } from '@/lib/loop/actions'
import { Debug } from '@/lib/loop/debug'
import { Access } from '@/lib/server/access'
import { accepted, route } from '@/lib/server/route'
import { continueRun } from '@/lib/server/turns'
import { ModelChoice } from '@/lib/trace/setup/model'

export const POST = route<{ id: string }>(async ({ engine, params, body }) => {
  const { action, model, access, debug } = await body(
    z.strictObject({ action: Action, model: ModelChoice.optional(), access: Access, debug: Debug }),
  )
  return accepted(await continueRun(engine, params.id, { action, model, via: 'browser' }, access, debug))
})
