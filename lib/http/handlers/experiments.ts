import { designOf, readData } from '../../experiments/compare/design-file'
import { slimmerDesign } from '../../experiments/compare/from-run'
import { SAMPLE_DESIGN } from '../../experiments/compare/sample'
import { readCases } from '../../experiments/selection/read-cases'
import { designFile, storedScenarios, tasksFromRuns } from '../../engine/experiments/compare'
import * as experiments from '../../engine/experiments/experiments'
import { kindNamed } from '../../engine/experiments/kinds'
import { addTasks, setAcceptableLoss } from '../../engine/experiments/revise'
import { proposeSlices } from '../../engine/experiments/slices/propose'
import { caseFromRun, suggestRewrite, writeCases } from '../../engine/experiments/writing'
import { loadRun } from '../../engine/runs/runs'
import { withLauncher } from '../../proxy/experiments/with-launcher'
import { accepted, type Handlers } from '../handler'
import type { EXPERIMENT_ROUTES } from '../routes/experiments'

export const handlers: Handlers<typeof EXPERIMENT_ROUTES> = {
  async 'POST /api/experiments'({ context, body: { kind: name, request, limit } }) {
    const kind = await kindNamed(name)
    const spec = await kind.resolve(withLauncher(context), request)
    return accepted(await experiments.startExperiment(withLauncher(context), kind, spec, limit))
  },
  async 'POST /api/experiments/estimate'({ context, body: { kind: name, request } }) {
    const kind = await kindNamed(name)
    return experiments.estimateOf(kind.plan(await kind.resolve(withLauncher(context), request)))
  },
  'GET /api/experiments': async ({ context, query }) => ({
    experiments: await experiments.listExperiments(context, query.kind),
  }),
  'GET /api/experiments/{id}': ({ context, params: { id }, query: { from } }) =>
    from === undefined ? experiments.loadExperiment(context, id) : experiments.experimentProgress(context, id, from),
  'POST /api/experiments/{id}/cancel': ({ context, params }) => experiments.cancelExperiment(context, params.id),
  'POST /api/experiments/{id}/resume': async ({ context, params, body }) =>
    accepted(await experiments.resumeExperiment(withLauncher(context), params.id, body.limit)),
  'POST /api/experiments/{id}/tasks': async ({ context, params, body }) =>
    accepted(await addTasks(withLauncher(context), params.id, body, body.limit)),
  'PUT /api/experiments/{id}/acceptable-loss': ({ context, params, body }) =>
    setAcceptableLoss(context, params.id, body.points),
  'GET /api/experiments/{id}/export': async ({ context, params, query }) =>
    new Response(await experiments.exportExperiment(context, params.id, query.format, query.everything)),
  async 'DELETE /api/experiments/{id}'({ context, params: { id } }) {
    if (context.caller) await (await import('../../engine/team/deletion')).releaseExperiment(context, id)
    await experiments.deleteExperiment(context, id)
  },
  'POST /api/experiments/{id}/rewrite': async ({ context, params, signal, body: { variant } }) =>
    accepted(await suggestRewrite(context, params.id, variant, signal)),
  'POST /api/experiments/cases/read': ({ body }) => ({ cases: readCases(body.files) }),
  'POST /api/experiments/cases/write': ({ context, signal, body: { scenario, count } }) =>
    writeCases(context, scenario, count, signal),
  'GET /api/experiments/cases/from-run': ({ context, query }) => caseFromRun(context, query.run, query.seq),
  'GET /api/experiments/compare/sample': () => ({ experiment: SAMPLE_DESIGN }),
  'GET /api/experiments/compare/slimmer': async ({ context, query: { run, seq } }) => ({
    experiment: slimmerDesign(run, await loadRun(context, run), seq),
  }),
  'POST /api/experiments/compare/slices': ({ context, body, signal }) => proposeSlices(context, body, signal),
  'POST /api/experiments/compare/tasks': ({ context, body }) => tasksFromRuns(context, body.runs, body.scenario),
  'POST /api/experiments/compare/read': async ({ context, body: { name, text } }) => ({
    experiment: await designOf(readData(text, name), name, storedScenarios(context)),
  }),
  'POST /api/experiments/compare/write': ({ context, body }) => ({
    text: designFile(context, body.experiment),
  }),
}
