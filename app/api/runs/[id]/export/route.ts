import { z } from 'zod'
import { runCsvOf } from '@/lib/server/export-csv'
import { otlpFileOf, sendOtlp } from '@/lib/server/export-otlp'
import { runFileOf } from '@/lib/server/export-run'
import { route } from '@/lib/server/route'
import { loadRunWithImages } from '@/lib/server/runs'

const Query = z.object({
  format: z.enum(['run', 'otlp', 'csv']).default('run'),
  content: z.stringbool().optional(),
  everything: z.stringbool().optional(),
})

const Endpoint = z.strictObject({
  endpoint: z.string(),
  headers: z.array(z.string()).optional(),
  content: z.boolean().optional(),
  everything: z.boolean().optional(),
})

function streamOf(pieces: Iterator<string, unknown>): ReadableStream {
  return new ReadableStream({
    pull(controller) {
      const next = pieces.next()
      if (next.done) controller.close()
      else controller.enqueue(Buffer.from(next.value))
    },
  })
}

export const GET = route<{ id: string }>(async ({ engine, params: { id }, query }) => {
  const { format, content, everything } = query(Query)
  const run = await loadRunWithImages(engine, id)
  if (format === 'csv')
    return new Response(runCsvOf(id, run, everything), { headers: { 'content-type': 'text/csv; charset=utf-8' } })
  const body = format === 'otlp' ? streamOf(otlpFileOf(id, run, content, everything)) : runFileOf(id, run, everything)
  return new Response(body, { headers: { 'content-type': 'application/json' } })
})

export const POST = route<{ id: string }>(async ({ engine, params: { id }, body }) =>
  sendOtlp(id, await loadRunWithImages(engine, id), await body(Endpoint)),
)
