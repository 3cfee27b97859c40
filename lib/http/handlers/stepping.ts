import { ConflictError, NotFoundError } from '../../base/input-error'
import type { Handlers } from '../handler'
import type { STEPPING_ROUTES } from '../routes/stepping'

const GONE = 'That exchange is no longer held. It was let go in another tab, or its agent has ended.'

export const handlers: Handlers<typeof STEPPING_ROUTES> = {
  'GET /api/stepping': async ({ context }) => ({ sessions: await context.store.steps.sessions(context.store.now()) }),
  async 'PUT /api/stepping/{id}/breakpoints'({ context, params, body }) {
    if (!(await context.store.steps.setBreakpoints(params.id, body))) throw new NotFoundError('That agent has ended.')
  },
  async 'GET /api/holds/{id}'({ context, params }) {
    const detail = await context.store.steps.detailOf(params.id)
    if (!detail) throw new NotFoundError(GONE)
    return detail
  },
  async 'POST /api/holds/{id}/release'({ context, params, body }) {
    if (!(await context.store.steps.release(params.id, body))) throw new ConflictError(GONE)
  },
}
