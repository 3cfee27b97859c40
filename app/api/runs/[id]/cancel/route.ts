import { route } from '@/lib/server/route'
import { cancelRun } from '@/lib/server/runs'

export const POST = route<{ id: string }>(({ engine, params }) => cancelRun(engine, params.id))
