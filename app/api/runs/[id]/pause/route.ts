import { route } from '@/lib/server/route'
import { pauseRun } from '@/lib/server/turns'

export const POST = route<{ id: string }>(async ({ engine, params }) => pauseRun(engine, params.id))
