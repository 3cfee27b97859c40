import { keyVariablesSet } from '../../engine/access'
import { documentsSince, putDocument } from '../../engine/documents'
import { ingestToken } from '../../engine/home'
import { deleteScenario, listScenarios, saveScenario } from '../../engine/setup/scenarios'
import type { Handlers } from '../handler'
import type { WORKSPACE_ROUTES } from '../routes/workspace'

export const handlers: Handlers<typeof WORKSPACE_ROUTES> = {
  'GET /api/scenarios': async ({ context }) => ({ scenarios: await listScenarios(context) }),
  'PUT /api/scenarios/{id}': async ({ context, params, body }) => ({
    version: await saveScenario(context, params.id, body),
  }),
  'DELETE /api/scenarios/{id}': ({ context, params }) => deleteScenario(context, params.id),
  'GET /api/documents': async ({ context, query }) => ({ documents: await documentsSince(context, query.since) }),
  'PUT /api/documents/{kind}/{id}': async ({ context, params, body: { body, version } }) => ({
    version: await putDocument(context, { ...params, body, version }),
  }),
  'GET /api/keys': ({ context }) => ({ variables: context.caller ? [] : keyVariablesSet() }),
  'GET /api/ingest': () => ({ token: ingestToken() }),
  'GET /api/lessons': async () => (await import('../../engine/setup/lessons')).getCourse(),
}
