import { z } from 'zod'
import { readCases } from '@/lib/experiments/selection/read-cases'
import { route } from '@/lib/server/route'

const Files = z.strictObject({ files: z.array(z.strictObject({ name: z.string(), text: z.string() })).min(1) })

export const POST = route(async ({ body }) => ({ cases: readCases((await body(Files)).files) }))
