import { route } from '@/lib/server/route'
import { serverStatuses, StatusQuestion } from '@/lib/server/servers'

export const POST = route(async ({ engine, body }) => ({
  statuses: serverStatuses(engine, await body(StatusQuestion)),
}))
