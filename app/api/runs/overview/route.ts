import { z } from 'zod'
import { overviewOf } from '@/lib/server/overview'
import { route } from '@/lib/server/route'
import { RunFilter } from '@/lib/trace/run-filter'

const Query = RunFilter.extend({ zone: z.coerce.number().int().min(-1440).max(1440).optional() })

export const GET = route(({ engine, query, signal }) => {
  const { zone, ...filter } = query(Query)
  return overviewOf(engine, filter, zone, signal)
})
