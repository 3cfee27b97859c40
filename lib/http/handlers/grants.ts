import { lentSpend, offerTo, savedGrants, saveGrants } from '../../engine/grants/grants'
import { callerOf } from '../../engine/team/caller'
import type { Handlers } from '../handler'
import type { GRANT_ROUTES } from '../routes/grants'

export const handlers: Handlers<typeof GRANT_ROUTES> = {
  'GET /api/grants': ({ context }) => savedGrants(context, callerOf(context)),
  'PUT /api/grants': ({ context, body }) => saveGrants(context, callerOf(context), body),
  'GET /api/grants/spend': async ({ context, query }) => ({
    spend: await lentSpend(context, callerOf(context), query.days),
  }),
  'GET /api/offer': ({ context }) => offerTo(context, callerOf(context)),
}
