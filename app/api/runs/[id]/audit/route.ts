import { auditCsv } from '@/lib/server/inspect-run'
import { route } from '@/lib/server/route'
import { loadRun } from '@/lib/server/runs'

const headers = { 'content-type': 'text/csv; charset=utf-8', 'cache-control': 'no-store' }

export const GET = route<{ id: string }>(
  async ({ engine, params }) => new Response(auditCsv(await loadRun(engine, params.id)), { headers }),
)
