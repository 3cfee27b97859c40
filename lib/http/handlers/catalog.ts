import { diffSnapshots, takeSnapshot } from '../../engine/setup/catalog'
import type { Handlers } from '../handler'
import type { CATALOG_ROUTES } from '../routes/catalog'

export const handlers: Handlers<typeof CATALOG_ROUTES> = {
  async 'POST /api/catalog'({ context, body: { servers, tools, since } }) {
    const snapshot = await takeSnapshot(context, { servers, tools })
    return { snapshot, diff: since && diffSnapshots(since, snapshot) }
  },
}
