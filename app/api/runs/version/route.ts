import { route } from '@/lib/server/route'
import { runsVersion } from '@/lib/server/runs'

export const GET = route(async ({ engine }) => ({ version: await runsVersion(engine) }))
