import { z } from 'zod'
import { route } from '@/lib/server/route'
import { searchRun } from '@/lib/server/search-run'
import { SearchText } from '@/lib/trace/run-filter'

export const GET = route<{ id: string }>(({ engine, params, query }) =>
  searchRun(engine, params.id, query(z.object({ q: SearchText })).q),
)
