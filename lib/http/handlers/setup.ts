import { BUILTIN_TOOLS } from '../../samples/builtin-tools'
import { modelsOf, testConnection } from '../../engine/setup/models'
import { previewSetup } from '../../engine/setup/preview-setup'
import { actOnServer, serverStatuses } from '../../engine/setup/servers'
import { sentTool } from '../../engine/setup/tools'
import type { Handlers } from '../handler'
import type { SETUP_ROUTES } from '../routes/setup'

export const handlers: Handlers<typeof SETUP_ROUTES> = {
  'POST /api/preview': ({ engine, body }) => previewSetup(engine, body.scenario, body.access),
  'POST /api/models': async ({ body, signal }) => ({ models: await modelsOf(body, signal) }),
  'POST /api/models/test': ({ body }) => testConnection(body),
  'GET /api/tools/builtins': () => ({ tools: BUILTIN_TOOLS.map((tool) => tool.contract) }),
  'POST /api/tools/sent': ({ body }) => sentTool(body),
  'POST /api/servers': ({ engine, body }) => ({ statuses: serverStatuses(engine, body) }),
  'POST /api/servers/actions': ({ engine, body }) => actOnServer(engine, body),
  async 'POST /api/servers/signed-in'({ engine, body }) {
    const { name } = await engine.pool.finishSignIn(new URLSearchParams(body.query))
    return { name }
  },
}
