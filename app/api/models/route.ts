import { ModelQuestion, modelsOf } from '@/lib/server/models'
import { route } from '@/lib/server/route'

export const POST = route(async ({ body, signal }) => ({ models: await modelsOf(await body(ModelQuestion), signal) }))
