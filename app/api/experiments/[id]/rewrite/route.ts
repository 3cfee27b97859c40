import { z } from 'zod'
import { Access } from '@/lib/server/access'
import { suggestRewrite } from '@/lib/server/experiments-writing'
import { accepted, route } from '@/lib/server/route'

export const POST = route<{ id: string }>(async ({ engine, params, signal, body }) => {
  const { variant, access } = await body(z.strictObject({ variant: z.int().nonnegative(), access: Access }))
  return accepted(await suggestRewrite({ engine, access, signal }, params.id, variant))
})
