import { summaryOf } from '@/lib/cost/summary'
import { route } from '@/lib/server/route'
import { deleteRun, loadRun } from '@/lib/server/runs'

export const GET = route<{ id: string }>(async ({ engine, params: { id } }) => summaryOf(id, await loadRun(engine, id)))

export const DELETE = route<{ id: string }>(({ engine, params }) => deleteRun(engine, params.id))
