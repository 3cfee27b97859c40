import { ModelQuestion, testConnection } from '@/lib/server/models'
import { route } from '@/lib/server/route'

export const POST = route(async ({ body }) => testConnection(await body(ModelQuestion)))
