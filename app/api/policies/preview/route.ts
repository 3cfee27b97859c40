import { z } from 'zod'
import { previewPolicy } from '@/lib/server/preview-policy'
import { route } from '@/lib/server/route'

const Body = z.strictObject({ policy: z.string(), tool: z.string().optional(), run: z.string().optional() })

export const POST = route(async ({ engine, body }) => ({ preview: await previewPolicy(engine, await body(Body)) }))
