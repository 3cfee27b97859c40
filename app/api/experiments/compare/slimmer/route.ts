import { z } from 'zod'
import { slimmerDesign } from '@/lib/experiments/compare/from-run'
import { seqOf } from '@/lib/server/inspect-run'
import { route } from '@/lib/server/route'
import { loadRun } from '@/lib/server/runs'

export const GET = route(async ({ engine, query }) => {
  const { run, seq } = query(z.object({ run: z.string(), seq: z.string() }))
  return { experiment: slimmerDesign(run, await loadRun(engine, run), seqOf(seq)) }
})
