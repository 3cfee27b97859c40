import { logFailure } from '../../engine/log-failure'
import { classReport } from '../../engine/team/class-report'
import { protectedIds } from '../../engine/team/deletion'
import { findShare, readShare } from '../../engine/team/open-share'
import { peopleIn } from '../../engine/team/project-people'
import { countExpired, retentionOf, setRetention, sweepRuns } from '../../engine/team/retention'
import { addShare, listShares, revokeShare } from '../../engine/team/shares'
import type { Handlers } from '../handler'
import type { PROJECT_ROUTES } from '../routes/project'
import { sharedEngine } from '../shared-engine'
import { originOf } from '../team/presented'
import { sharedTeam } from '../team/shared-team'
import { limits } from '../team/within-limits'
import { offloaded } from '../worker/in-worker'

export const handlers: Handlers<typeof PROJECT_ROUTES> = {
  'GET /api/project/people': async ({ context }) => ({ people: await peopleIn(context) }),
  'GET /api/project/protected': async ({ context, query }) => ({ ids: await protectedIds(context, query.kind) }),
  'GET /api/class': ({ context }) => classReport(context),
  'GET /api/project/retention': ({ context }) => retentionOf(context),
  async 'PUT /api/project/retention'({ context, body }) {
    await setRetention(context, body)
    sweepRuns(context).catch(logFailure)
  },
  'GET /api/project/retention/preview': async ({ context, query }) => ({
    runs: await countExpired(context.store, query.days),
  }),
  async 'POST /api/shares'({ context, request, body }) {
    const { id, secret } = await addShare(context, body)
    // After the #, the secret is in no proxy's log.
    return { id, link: `${originOf(request)}/shared#${secret}` }
  },
  'GET /api/shares': async ({ context, query }) => ({ shares: await listShares(context, query.target) }),
  'DELETE /api/shares/{id}': ({ context, params }) => revokeShare(context, params.id),
  async 'POST /api/shared'({ request: { url, method, headers }, body, signal }) {
    const share = await findShare(await sharedTeam(), body.secret)
    // Its readers are not known, so together they have one person's limits.
    limits.countRequest(share.id)
    const free = limits.take(share.id, 'requests')
    try {
      const again = new Request(url, { method, headers, signal, body: JSON.stringify(body) })
      const answer = await offloaded(again, 'reading', share.maker, share.target)
      return answer ?? (await readShare(await sharedEngine(share.project), share))
    } finally {
      free()
    }
  },
}
