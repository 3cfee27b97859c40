import { z } from 'zod'
import { route } from '@/lib/server/route'
import { headOf } from '@/lib/server/runs'
import { tailRun } from '@/lib/server/tail-run'

export const GET = route<{ id: string }>(async ({ engine, params: { id }, query, signal }) => {
  const { from } = query(z.object({ from: z.coerce.number().int().nonnegative().default(0) }))
  const { eventCount, revision, stuck } = await headOf(engine, id)
  if (stuck && from >= eventCount) throw stuck
  const { repriced } = await engine.store.prices.state()
  const batches = tailRun(engine, id, from, signal, revision)
  const lines = new ReadableStream({
    async pull(controller) {
      // A run that is deleted while it is watched just ends. The viewer's next request is told why.
      const { done, value } = await batches.next().catch(() => ({ done: true, value: undefined }) as const)
      if (done) controller.close()
      else controller.enqueue(Buffer.from(value.map((line) => `${JSON.stringify(line)}\n`).join('')))
    },
    cancel: async () => void (await batches.return(undefined)),
  })
  return new Response(lines, {
    headers: {
      'content-type': 'application/x-ndjson',
      'turnscope-events': String(eventCount),
      'turnscope-repriced': String(repriced),
      'turnscope-revision': revision ?? '',
    },
  })
})
