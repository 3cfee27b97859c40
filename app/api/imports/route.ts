import { Readable } from 'node:stream'
import { z } from 'zod'
import { importTrace } from '@/lib/server/import-trace'
import { route } from '@/lib/server/route'

const Query = z.strictObject({ name: z.string().max(1000).optional() })

/** The body is the file itself. `turnscope-secrets` names keys to remove from it, as the values of a query string. */
export const POST = route(async ({ engine, request, query, signal }) => {
  const { headers, body } = request
  const upload = Readable.from(body ?? [])
  try {
    return await importTrace(engine, upload.iterator({ destroyOnReturn: false }), {
      ...query(Query),
      size: Number(headers.get('content-length')),
      keys: [...new URLSearchParams(headers.get('turnscope-secrets') ?? '').values()],
      signal,
    })
  } catch (error) {
    if (!signal.aborted) throw error
    return new Response(null, { status: 499 })
  } finally {
    // A browser reads no answer until it has sent all, so the rest of a refused file is taken and dropped.
    upload.on('error', () => {}).resume()
  }
})
