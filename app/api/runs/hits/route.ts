import { z } from 'zod'
import { route } from '@/lib/server/route'
import { bestHits } from '@/lib/server/search-run'
import { SearchText } from '@/lib/trace/run-filter'

export const POST = route(async ({ engine, body, signal }) => {
  const { ids, q } = await body(z.strictObject({ ids: z.array(z.string()).max(1000), q: SearchText }))
  return { hits: await bestHits(engine, ids, q, signal) }
})
