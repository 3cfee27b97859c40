import { BUILTIN_TOOLS } from '../../samples/builtin-tools'
import { agentCode } from '../../engine/setup/agent-code'
import { modelsOf, testConnection } from '../../engine/setup/models'
import { previewSetup } from '../../engine/setup/preview-setup'
import { actOnServer, serverStatuses } from '../../engine/setup/servers'
import { listLibrary, openLibraryItem, suggestValues } from '../../engine/setup/server-library'
import { sentTool } from '../../engine/setup/tools'
import type { Handlers } from '../handler'
import type { SETUP_ROUTES } from '../routes/setup'

export const handlers: Handlers<typeof SETUP_ROUTES> = {
  'POST /api/preview': ({ context, body }) => previewSetup(context, body.scenario),
  'POST /api/code': async ({ context, body }) => ({ code: await agentCode(context, body) }),
  'POST /api/models': async ({ context, body, signal }) => ({ models: await modelsOf(context, body.model, signal) }),
  'POST /api/models/test': ({ context, body }) => testConnection(context, body.model),
  'GET /api/tools/builtins': () => ({ tools: BUILTIN_TOOLS.map((tool) => tool.contract) }),
  'POST /api/tools/sent': ({ body }) => sentTool(body),
  'POST /api/servers': ({ context, body }) => ({ statuses: serverStatuses(context, body) }),
  'POST /api/servers/actions': ({ context, body }) => actOnServer(context, body),
  'POST /api/servers/library': async ({ context, body }) => ({ items: await listLibrary(context, body) }),
  'POST /api/servers/library/open': async ({ context, body }) => ({ parts: await openLibraryItem(context, body) }),
  'POST /api/servers/library/complete': async ({ context, body }) => ({ values: await suggestValues(context, body) }),
  async 'POST /api/servers/signed-in'({ context, body }) {
    const { name } = await context.pool.finishSignIn(new URLSearchParams(body.query))
    return { name }
  },
}
