import { wholeEvent } from '../../engine/runs/inspect-run'
import { overviewOf } from '../../engine/runs/overview'
import { copiesOf, deleteRun, deleteRuns, headOf, listRuns, runsVersion } from '../../engine/runs/runs'
import { bestHits, searchRun } from '../../engine/runs/search-run'
import { tailRun } from '../../engine/runs/tail-run'
import type { Handlers } from '../handler'
import type { RUN_ROUTES } from '../routes/runs'

export const handlers: Handlers<typeof RUN_ROUTES> = {
  'GET /api/runs': ({ engine, query }) => listRuns(engine, query),
  'GET /api/runs/overview': ({ engine, query: { zone, ...filter }, signal }) =>
    overviewOf(engine, filter, zone, signal),
  'GET /api/runs/version': async ({ engine }) => ({ version: await runsVersion(engine) }),
  'POST /api/runs/hits': async ({ engine, body, signal }) => ({
    hits: await bestHits(engine, body.ids, body.q, signal),
  }),
  'POST /api/runs/copies': ({ engine, body }) => copiesOf(engine, body),
  async 'DELETE /api/runs'({ engine, body }) {
    const copies = await copiesOf(engine, body)
    return { deleted: await deleteRuns(engine, body), copies }
  },
  'DELETE /api/runs/{id}': ({ engine, params }) => deleteRun(engine, params.id),
  async 'GET /api/runs/{id}/events'({ engine, params: { id }, query: { from }, signal }) {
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
  },
  'GET /api/runs/{id}/events/{seq}': ({ engine, params }) => wholeEvent(engine, params.id, params.seq),
  'GET /api/runs/{id}/search': ({ engine, params, query }) => searchRun(engine, params.id, query.q),
}
