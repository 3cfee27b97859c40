import { handler } from '@/lib/server/api/handler'
import { documentsSince } from '@/lib/server/documents'

export const GET = handler('GET /api/documents', async ({ engine, query }) => ({
  documents: await documentsSince(engine, query.since),
}))
