import { requestAt, seqOf } from '@/lib/server/inspect-run'
import { route } from '@/lib/server/route'

export const GET = route<{ id: string; seq: string }>(({ engine, params }) =>
  requestAt(engine, params.id, seqOf(params.seq)),
)
