import { designOf, readData } from '../../experiments/compare/design-file'
import { slimmerDesign } from '../../experiments/compare/from-run'
import { SAMPLE_DESIGN } from '../../experiments/compare/sample'
import { readCases } from '../../experiments/selection/read-cases'
import { designFile, storedScenarios, tasksFromRuns } from '../../engine/experiments/compare'
import * as experiments from '../../engine/experiments/experiments'
import { kindNamed } from '../../engine/experiments/kinds'
import { caseFromRun, suggestRewrite, writeCases } from '../../engine/experiments/writing'
import { loadRun } from '../../engine/runs/runs'
import { accepted, type Handlers } from '../handler'
import type { EXPERIMENT_ROUTES } from '../routes/experiments'

export const handlers: Handlers<typeof EXPERIMENT_ROUTES> = {
  async 'POST /api/experiments'({ engine, body: { kind: name, request, limit, access } }) {
    const kind = await kindNamed(name)
    const spec = await kind.resolve(engine, request, access)
    return accepted(await experiments.startExperiment(engine, kind, spec, limit, access))
  },
  async 'POST /api/experiments/estimate'({ engine, body: { kind: name, request, access } }) {
    const kind = await kindNamed(name)
    return experiments.estimateOf(kind.plan(await kind.resolve(engine, request, access)))
  },
  'GET /api/experiments': async ({ engine, query }) => ({
    experiments: await experiments.listExperiments(engine, query.kind),
  }),
  'GET /api/experiments/{id}': ({ engine, params: { id }, query: { from } }) =>
    from === undefined ? experiments.loadExperiment(engine, id) : experiments.experimentProgress(engine, id, from),
  'POST /api/experiments/{id}/cancel': ({ engine, params }) => experiments.cancelExperiment(engine, params.id),
  'POST /api/experiments/{id}/resume': async ({ engine, params, body }) =>
    accepted(await experiments.resumeExperiment(engine, params.id, body.access, body.limit)),
  'GET /api/experiments/{id}/export': async ({ engine, params, query }) =>
    new Response(await experiments.exportExperiment(engine, params.id, query.format, query.everything)),
  'DELETE /api/experiments/{id}': ({ engine, params }) => experiments.deleteExperiment(engine, params.id),
  'POST /api/experiments/{id}/rewrite': async ({ engine, params, signal, body: { variant, access } }) =>
    accepted(await suggestRewrite({ engine, access, signal }, params.id, variant)),
  'POST /api/experiments/cases/read': ({ body }) => ({ cases: readCases(body.files) }),
  'POST /api/experiments/cases/write': ({ engine, signal, body: { scenario, count, access } }) =>
    writeCases({ engine, access, signal }, scenario, count),
  'GET /api/experiments/cases/from-run': ({ engine, query }) => caseFromRun(engine, query.run, query.seq),
  'GET /api/experiments/compare/sample': () => ({ experiment: SAMPLE_DESIGN }),
  'GET /api/experiments/compare/slimmer': async ({ engine, query: { run, seq } }) => ({
    experiment: slimmerDesign(run, await loadRun(engine, run), seq),
  }),
  'POST /api/experiments/compare/tasks': ({ engine, body }) => tasksFromRuns(engine, body.runs, body.scenario),
  'POST /api/experiments/compare/read': async ({ engine, body: { name, text } }) => ({
    experiment: await designOf(readData(text, name), name, storedScenarios(engine)),
  }),
  'POST /api/experiments/compare/write': ({ engine, body }) => ({
    text: designFile(engine, body.experiment, body.access),
  }),
}
