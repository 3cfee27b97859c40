import { z } from 'zod'
import { designOf, readData } from '@/lib/experiments/compare/design-file'
import { storedScenarios } from '@/lib/server/compare'
import { route } from '@/lib/server/route'

export const POST = route(async ({ engine, body }) => {
  const { name, text } = await body(z.strictObject({ name: z.string().default('The file'), text: z.string() }))
  return { experiment: await designOf(readData(text, name), name, storedScenarios(engine)) }
})
