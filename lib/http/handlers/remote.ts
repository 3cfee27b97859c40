import { parseJson } from '../../base/json-path'
import { parseWith } from '../../base/parse-with'
import { pricesInUse } from '../../cost/prices/price-list'
import { readUpload } from '../../engine/remote/read-upload'
import { annotateRuns } from '../../engine/runs/annotate'
import { RunLabels } from '../../trace/labels/labels-schema'
import type { Handlers } from '../handler'
import type { REMOTE_ROUTES } from '../routes/remote'
import { withUpload } from '../with-upload'

export const handlers: Handlers<typeof REMOTE_ROUTES> = {
  'GET /api/remote': ({ context: { caller }, query }) => ({
    person: caller ? { id: caller.person.id, name: caller.person.name } : null,
    project: caller?.project ?? null,
    prices: query.prices === pricesInUse().version ? undefined : pricesInUse(),
  }),
  async 'POST /api/remote/imports'({ context, request, query }) {
    const { receiveImport } = await import('../../engine/remote/receive-import')
    const labels = query.labels === undefined ? undefined : parseWith(RunLabels, parseJson(query.labels), 'The labels')
    return withUpload(request, (bytes) => receiveImport(context, readUpload(bytes, context.redactor), labels))
  },
  async 'POST /api/remote/heads'({ context: { store }, body }) {
    const heads = []
    for (const id of body.ids) {
      const head = await store.head(id)
      if (head) heads.push([id, head] as const)
    }
    return { heads: Object.fromEntries(heads) }
  },
  'POST /api/remote/labels': ({ context, body: { ids, labels } }) => annotateRuns(context, ids, { labels }),
  async 'POST /api/remote/runs'({ context, request }) {
    const { receiveRuns } = await import('../../engine/remote/receive-runs')
    return withUpload(request, (bytes) => receiveRuns(context, readUpload(bytes, context.redactor)))
  },
  'PUT /api/remote/experiments/{id}': async ({ context, params, body }) =>
    (await import('../../engine/remote/receive-experiment')).receiveExperiment(context, params.id, body),
}
