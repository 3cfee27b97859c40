import { ingestToken } from '@/lib/server/home'
import { route } from '@/lib/server/route'

export const GET = route(async () => ({ token: ingestToken() }))
