import { handler } from '@/lib/server/api/handler'
import { putDocument } from '@/lib/server/documents'

export const PUT = handler('PUT /api/documents/{kind}/{id}', async ({ engine, params, body: { access, ...rest } }) => ({
  version: await putDocument(engine, { ...params, ...rest }, access),
}))
