import { summaryOf } from '../../cost/summary'
import { runCsvOf } from '../../export/csv'
import { otlpFileOf, sendOtlp } from '../../export/otlp/otlp'
import { runFileOf } from '../../export/run-file'
import { auditCsv, requestAt } from '../../engine/runs/inspect-run'
import { previewPolicy } from '../../engine/what-if/preview-policy'
import { wholeRunFile } from '../../engine/runs/restore-images'
import { loadRun, loadRunWithImages } from '../../engine/runs/runs'
import { underPolicy } from '../../engine/what-if/what-if-policy'
import { whatIfRuns } from '../../engine/what-if/what-if-runs'
import { openGate } from '../../engine/gate/open-gate'
import type { Handlers } from '../handler'
import type { ANALYSIS_ROUTES } from '../routes/analysis'

const csv = (text: string) => new Response(text, { headers: { 'content-type': 'text/csv; charset=utf-8' } })
const json = (body: BodyInit) => new Response(body, { headers: { 'content-type': 'application/json' } })

function streamOf(pieces: Iterator<string, unknown> | AsyncIterator<string, unknown>): ReadableStream {
  return new ReadableStream({
    async pull(controller) {
      const next = await pieces.next()
      if (next.done) controller.close()
      else controller.enqueue(Buffer.from(next.value))
    },
  })
}

export const handlers: Handlers<typeof ANALYSIS_ROUTES> = {
  'GET /api/runs/{id}': async ({ context, params: { id } }) => summaryOf(id, await loadRun(context, id)),
  'GET /api/runs/{id}/requests/{seq}': ({ context, params }) => requestAt(context, params.id, params.seq),
  'GET /api/runs/{id}/audit': async ({ context, params }) => csv(auditCsv(await loadRun(context, params.id))),
  async 'GET /api/runs/{id}/export'({ context, params: { id }, query: { format, content, everything, images } }) {
    if (format === 'csv') return csv(runCsvOf(id, await loadRun(context, id), everything))
    if (format === 'run' && images === 'all')
      return json(streamOf(wholeRunFile(context.store, id, await loadRun(context, id), everything)))
    const run = await loadRunWithImages(context, id)
    return json(format === 'otlp' ? streamOf(otlpFileOf(id, run, content, everything)) : runFileOf(id, run, everything))
  },
  'POST /api/runs/{id}/export': async ({ context, params: { id }, body }) =>
    sendOtlp(id, await loadRunWithImages(context, id), body, (await openGate(context)).headersFor),
  'POST /api/runs/{id}/what-if': async ({ context, params, body }) =>
    underPolicy(await loadRun(context, params.id), body),
  'POST /api/runs/what-if': ({ context, body, signal }) => whatIfRuns(context, body, signal),
  'POST /api/policies/preview': async ({ context, body }) => ({ preview: await previewPolicy(context, body) }),
}
