import type { RequestContext } from '../../engine/engine'
import { wholeEvent } from '../../engine/runs/inspect-run'
import { overviewOf } from '../../engine/runs/overview'
import { copiesOf, deleteRun, deleteRuns, headOf, idsIn, runListing } from '../../engine/runs/runs'
import { listRuns, runsVersion } from '../../engine/runs/list-runs'
import { bestHits, searchRun } from '../../engine/runs/search-run'
import { tailRun } from '../../engine/runs/tail-run'
import type { Handlers } from '../handler'
import type { RUN_ROUTES } from '../routes/runs'
import { adviceOf } from '../../engine/runs/advice'
import { annotateRuns } from '../../engine/runs/annotate'
import { lintRuns } from '../../engine/runs/lint-runs'
import { compareRuns } from '../../engine/runs/spend/compare-runs'
import { spendOf } from '../../engine/runs/spend/spend'

const toDelete = async (context: RequestContext, ids: string[]) =>
  context.caller ? (await import('../../engine/team/deletion')).releaseRuns(context, ids) : ids

export const handlers: Handlers<typeof RUN_ROUTES> = {
  'GET /api/runs': ({ context, query }) => listRuns(context, query),
  'GET /api/runs/overview': ({ context, query: { zone, ...filter }, signal }) =>
    overviewOf(context, filter, zone, signal),
  'GET /api/runs/spend': ({ context, query: { by, timeZone, ...filter }, signal }) =>
    spendOf(context, filter, { by, timeZone }, signal),
  'GET /api/runs/advice': ({ context, query, signal }) =>
    adviceOf(context, query, { mostRuns: 100, newest: 10_000, signal }),
  'POST /api/runs/lint': ({ context, body, signal }) => lintRuns(context, body, signal),
  'POST /api/runs/compare': ({ context, body, signal }) => compareRuns(context, body, signal),
  async 'POST /api/runs/mark'({ context, body: { runs, mark } }) {
    if ('ids' in runs) for (const id of runs.ids) await headOf(context, id)
    await annotateRuns(context, await idsIn(context, runs), { mark })
  },
  'POST /api/runs/ids': async ({ context, body }) => ({ ids: await idsIn(context, body) }),
  'GET /api/runs/{id}/listing': ({ context, params }) => runListing(context, params.id),
  'GET /api/runs/version': async ({ context }) => ({ version: await runsVersion(context) }),
  'POST /api/runs/hits': async ({ context, body, signal }) => ({
    hits: await bestHits(context, body.ids, body.q, signal),
  }),
  'POST /api/runs/copies': ({ context, body }) => copiesOf(context, body),
  async 'DELETE /api/runs'({ context, body }) {
    const runs = { ids: await toDelete(context, await idsIn(context, body)) }
    const copies = await copiesOf(context, runs)
    return { deleted: await deleteRuns(context, runs), copies }
  },
  async 'DELETE /api/runs/{id}'({ context, params: { id } }) {
    await toDelete(context, [id])
    await deleteRun(context, id)
  },
  async 'GET /api/runs/{id}/events'({ context, params: { id }, query: { from }, signal }) {
    const { eventCount, revision, leaseUntil, stuck } = await headOf(context, id)
    if (stuck && from >= eventCount) throw stuck
    const { repriced } = await context.store.prices.state()
    const batches = tailRun(context, id, from, signal, revision)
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
        'turnscope-live': String(leaseUntil !== null && !stuck),
        'turnscope-repriced': String(repriced),
        'turnscope-revision': revision ?? '',
      },
    })
  },
  'GET /api/runs/{id}/events/{seq}': ({ context, params }) => wholeEvent(context, params.id, params.seq),
  'GET /api/runs/{id}/search': ({ context, params, query }) => searchRun(context, params.id, query.q),
}
