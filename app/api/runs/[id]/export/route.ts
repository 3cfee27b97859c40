import { runFileOf } from '@/lib/server/export-run'
import { route } from '@/lib/server/route'
import { loadRun } from '@/lib/server/runs'

export const GET = route<{ id: string }>(
  async ({ engine, params: { id } }) =>
    new Response(runFileOf(id, await loadRun(engine, id)), { headers: { 'content-type': 'application/json' } }),
)
