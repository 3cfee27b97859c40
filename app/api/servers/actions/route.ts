import { route } from '@/lib/server/route'
import { actOnServer, ServerRequest } from '@/lib/server/servers'

export const POST = route(async ({ engine, body }) => actOnServer(engine, await body(ServerRequest)))
