import { z } from 'zod'
import { route } from '@/lib/server/route'

export const POST = route(async ({ engine, body }) => {
  const { query } = await body(z.strictObject({ query: z.string() }))
  const { name } = await engine.pool.finishSignIn(new URLSearchParams(query))
  return { name }
})
