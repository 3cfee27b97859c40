import { BUILTIN_TOOLS } from '../../samples/builtin-tools'
import { comparisonNamed, TRIP, trialNamed } from './belongings.test-support'

const [scenario, model, message] = [TRIP, TRIP.model, TRIP.samples[0]]
const tool = 'calculate'

/**
 * What to send to each route that needs something, aimed at these things. `status` is what their owner gets, where that
 * is no success. `makes` marks a route that adds to its sender's belongings, and `reachesOut` one that no test may run.
 */
export function routeSamples(things) {
  const { run, spareRun, live, paused, asked, observed, comparison, trial, share, secret } = things
  const { url, person, project, token, invitation, imported = run } = things
  const server = { name: 'own', server: { url } }
  const item = { kind: 'resource', id: 'a', values: {} }
  const unlisted = (body) => ({ body, status: 403 })
  const ofRun = (body?, more?) => ({ params: { id: run }, body, ...more })
  const ofComparison = (body?, more?) => ({ params: { id: comparison }, body, ...more })
  const { experiment } = comparisonNamed('Sample').request
  return {
    'POST /api/runs': { body: { scenario, message }, makes: true },
    'POST /api/runs/{id}/turns': { params: { id: spareRun }, body: { message } },
    'POST /api/runs/{id}/actions': { params: { id: paused }, body: { action: { type: 'resume' } } },
    'POST /api/runs/{id}/answers': {
      params: { id: live },
      body: { seq: 1, answer: { action: 'cancel' } },
      status: 409,
    },
    'POST /api/runs/{id}/forks': ofRun({ step: asked }),
    'POST /api/runs/{id}/pause': { params: { id: live } },
    'POST /api/runs/{id}/cancel': { params: { id: live } },
    'POST /api/runs/{id}/replay': ofRun({}),
    'GET /api/runs': { query: { experiments: 'include', sort: 'title' } },
    'GET /api/runs/spend': { query: { by: '@owner' } },
    'POST /api/runs/lint': { body: {} },
    'POST /api/runs/compare': { body: { before: { mark: 'bad' }, after: { experiments: 'only' } } },
    'POST /api/runs/mark': { body: { runs: { ids: [run] }, mark: null } },
    'POST /api/runs/ids': { body: { filter: { q: 'planted' } } },
    'POST /api/runs/hits': { body: { ids: [run], q: 'planted' } },
    'POST /api/runs/copies': { body: { ids: [run] } },
    'DELETE /api/runs': { body: { ids: [run, live] } },
    'DELETE /api/runs/{id}': { params: { id: spareRun } },
    'GET /api/runs/{id}/listing': ofRun(),
    'GET /api/runs/{id}/events': ofRun(),
    'GET /api/runs/{id}/events/{seq}': { params: { id: run, seq: 0 } },
    'GET /api/runs/{id}/search': ofRun(undefined, { query: { q: 'planted' } }),
    'GET /api/runs/{id}': ofRun(),
    'GET /api/runs/{id}/requests/{seq}': { params: { id: run, seq: asked } },
    'GET /api/runs/{id}/audit': ofRun(),
    'GET /api/runs/{id}/export': ofRun(),
    'POST /api/runs/{id}/export': ofRun({ endpoint: url }, { status: 403 }),
    'POST /api/runs/{id}/what-if': ofRun({ policy: 'head:5' }),
    'POST /api/runs/what-if': { body: { options: { policy: 'head:5' } } },
    'POST /api/policies/preview': { body: { policy: 'head:5', tool, run } },

    'POST /api/imports': {
      body: [
        { role: 'user', content: 'Hello' },
        { role: 'assistant', content: 'Hi' },
      ],
    },
    'GET /api/imports/{id}/scenario': { params: { id: imported }, query: { step: 0 }, status: 400 },
    'PUT /api/following': { body: { agents: [] } },
    'POST /api/remote/imports': { body: 'not gzip', status: 400 },
    'POST /api/remote/runs': { body: 'not gzip', status: 400 },
    'POST /api/remote/heads': { body: { ids: [run] } },
    'POST /api/remote/labels': { body: { ids: [run], labels: { by: 'sample' } } },
    'PUT /api/remote/experiments/{id}': ofComparison({}, { status: 400 }),
    'POST /v1/traces': { body: { resourceSpans: [] } },
    'POST /v1/logs': { body: { resourceLogs: [] } },

    'POST /api/experiments': { body: trialNamed('Sample'), makes: true },
    'POST /api/experiments/estimate': { body: trialNamed('Sample') },
    'GET /api/experiments/{id}': ofComparison(),
    'POST /api/experiments/{id}/cancel': ofComparison(),
    'POST /api/experiments/{id}/resume': { params: { id: trial }, body: {} },
    'POST /api/experiments/{id}/tasks': ofComparison({ tasks: [{ message: 'Hello', expect: { number: 460 } }] }),
    'PUT /api/experiments/{id}/acceptable-loss': ofComparison({ points: 7 }),
    'GET /api/experiments/{id}/export': ofComparison(),
    'DELETE /api/experiments/{id}': ofComparison(),
    'POST /api/experiments/{id}/rewrite': { params: { id: trial }, body: { variant: 0 }, status: 400 },
    'POST /api/experiments/cases/read': { body: { files: [{ name: 'a.csv', text: 'prompt,tool\nHello,none' }] } },
    'POST /api/experiments/cases/write': { body: { scenario, count: 5 }, status: 400 },
    'GET /api/experiments/cases/from-run': { query: { run, seq: asked } },
    'GET /api/experiments/compare/slimmer': { query: { run, seq: observed } },
    'POST /api/experiments/compare/slices': { body: { tool } },
    'POST /api/experiments/compare/tasks': { body: { runs: [run] } },
    'POST /api/experiments/compare/read': { body: { text: JSON.stringify(experiment) } },
    'POST /api/experiments/compare/write': { body: { experiment } },

    'POST /api/prices/update': { reachesOut: true },
    'PUT /api/prices/own': { body: { model: 'openai:mine', price: { input: 1, output: 2 } } },
    'POST /api/prices': { body: model },
    'PUT /api/scenarios/{id}': { params: { id: 'saved' }, body: { scenario }, makes: true },
    'DELETE /api/scenarios/{id}': { params: { id: 'saved' } },
    'PUT /api/documents/{kind}/{id}': {
      params: { kind: 'progress', id: 'course' },
      body: { body: {}, version: 0 },
      status: 409,
      makes: true,
    },

    'POST /api/preview': { body: { scenario } },
    'POST /api/code': { body: { scenario, language: 'python', reference: 'trip-cost' } },
    'POST /api/models': unlisted({ model: { provider: 'compatible', id: 'a', baseUrl: url } }),
    'POST /api/models/test': unlisted({ model: { provider: 'compatible', id: 'a', baseUrl: url } }),
    'POST /api/tools/sent': { body: { model, tool: { ...BUILTIN_TOOLS[0].contract, tokens: 1 }, allowlist: [] } },
    'POST /api/servers': { body: { servers: { own: { url } } } },
    'POST /api/servers/actions': unlisted({ ...server, action: { type: 'connect' } }),
    'POST /api/servers/library': unlisted({ ...server, list: 'prompts' }),
    'POST /api/servers/library/open': unlisted({ ...server, item }),
    'POST /api/servers/library/complete': unlisted({ ...server, item, argument: 'a' }),
    'POST /api/servers/signed-in': { body: { query: 'code=a&state=b' }, status: 400 },
    'POST /api/catalog': { body: { servers: {}, tools: [] } },

    'PUT /api/stepping/{id}/breakpoints': {
      params: { id: 'a' },
      body: { step: true, tools: [], onError: false },
      status: 404,
    },
    'GET /api/holds/{id}': { params: { id: 'a' }, status: 404 },
    'POST /api/holds/{id}/release': { params: { id: 'a' }, body: { action: 'stop' }, status: 409 },

    'POST /api/sign-in': { body: {}, status: 400 },
    'GET /api/sign-in/callback': { status: 303 },
    'POST /api/join/preview': { body: { secret }, status: 404 },
    'POST /api/join': { body: { secret, name: 'Sam' }, status: 404 },
    'PUT /api/people/{id}': { params: { id: person }, body: { name: 'Renamed' } },
    'DELETE /api/people/{id}': { params: { id: person } },
    'POST /api/people/{id}/link': { params: { id: person } },
    'DELETE /api/people/{id}/sessions': { params: { id: person } },
    'POST /api/projects': { body: { name: 'Added' } },
    'PUT /api/projects/{id}': { params: { id: project }, body: { name: 'Renamed' } },
    'DELETE /api/projects/{id}': { params: { id: project } },
    'PUT /api/projects/{id}/people/{person}': { params: { id: project, person }, body: { role: 'member' } },
    'DELETE /api/projects/{id}/people/{person}': { params: { id: project, person } },
    'POST /api/invitations': { body: { project, role: 'member' } },
    'DELETE /api/invitations/{id}': { params: { id: invitation } },
    'POST /api/tokens': { body: { name: 'Sample' } },
    'DELETE /api/tokens/{id}': { params: { id: token } },
    'PUT /api/grants': { body: { grants: {}, version: 0 } },

    'PUT /api/project/retention': { body: { days: 30 } },
    'GET /api/project/retention/preview': { query: { days: 30 } },
    'POST /api/shares': { body: { kind: 'experiment', target: comparison } },
    'DELETE /api/shares/{id}': { params: { id: share } },
    'POST /api/shared': { body: { secret } },
  }
}
