import { z } from 'zod'
import { Design } from '@/lib/experiments/compare/design'
import { Access } from '@/lib/server/access'
import { designFile } from '@/lib/server/compare'
import { route } from '@/lib/server/route'

export const POST = route(async ({ engine, body }) => {
  const { experiment, access } = await body(z.strictObject({ experiment: Design, access: Access }))
  return { text: designFile(engine, experiment, access) }
})
