import { route } from '@/lib/server/route'
import { copiesOf, Doomed } from '@/lib/server/runs'

export const POST = route(async ({ engine, body }) => copiesOf(engine, await body(Doomed)))
