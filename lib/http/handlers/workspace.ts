import { keyVariablesSet } from '../../engine/access'
import { documentsSince, putDocument } from '../../engine/documents'
import { ingestToken } from '../../engine/home'
import { deleteScenario, listScenarios, saveScenario } from '../../engine/setup/scenarios'
import type { Handlers } from '../handler'
import type { WORKSPACE_ROUTES } from '../routes/workspace'

export const handlers: Handlers<typeof WORKSPACE_ROUTES> = {
  'GET /api/scenarios': async ({ engine }) => ({ scenarios: await listScenarios(engine) }),
  'PUT /api/scenarios/{id}': async ({ engine, params, body }) => ({
    version: await saveScenario(engine, params.id, body),
  }),
  'DELETE /api/scenarios/{id}': ({ engine, params }) => deleteScenario(engine, params.id),
  'GET /api/documents': async ({ engine, query }) => ({ documents: await documentsSince(engine, query.since) }),
  'PUT /api/documents/{kind}/{id}': async ({ engine, params, body: { access, ...rest } }) => ({
    version: await putDocument(engine, { ...params, ...rest }, access),
  }),
  'GET /api/keys': () => ({ variables: keyVariablesSet() }),
  'GET /api/ingest': () => ({ token: ingestToken() }),
  'GET /api/lessons': async () => (await import('../../engine/setup/lessons')).getCourse(),
}
