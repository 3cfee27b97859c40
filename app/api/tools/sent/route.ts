import { route } from '@/lib/server/route'
import { SentQuestion, sentTool } from '@/lib/server/tools'

export const POST = route(async ({ body }) => sentTool(await body(SentQuestion)))
