import { z } from 'zod'
import { caseFromRun } from '@/lib/server/experiments-writing'
import { seqOf } from '@/lib/server/inspect-run'
import { route } from '@/lib/server/route'

export const GET = route(({ engine, query }) => {
  const { run, seq } = query(z.object({ run: z.string(), seq: z.string() }))
  return caseFromRun(engine, run, seqOf(seq))
})
