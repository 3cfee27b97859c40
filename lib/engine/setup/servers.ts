import { z } from 'zod'
import type { McpStatus } from '../../tools/mcp/status'
import { HttpUrl } from '../../scenario/model-schema'
import { Scenario } from '../../scenario/scenario'
import { McpServer } from '../../scenario/tool'
import { Access } from '../access-schema'
import { redactorFor, type RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'

export const StatusQuestion = z.strictObject({
  servers: Scenario.shape.servers,
  /** The one server whose standard error and protocol log are wanted. */
  logsOf: z.string().optional(),
  access: Access,
})

/** How each server's connection stands. It starts nothing. */
export function serverStatuses(context: RequestContext, { servers, logsOf }: z.infer<typeof StatusQuestion>) {
  const redactor = redactorFor(context, [{ servers, tools: [] }])
  return Object.entries(servers).map(([name, server]): McpStatus => {
    const { authorizationUrl: _, ...status } = context.pool.status(name, server)
    const shown = name === logsOf ? status : { ...status, stderr: '', log: [] }
    return { ...redactor.redact(shown, { shapes: false }).value, name, authorizationUrl: null }
  })
}

export const ServerAction = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['connect', 'reconnect', 'disconnect']) }),
  z.strictObject({ type: z.literal('sign-in'), redirectUrl: HttpUrl }),
])
export type ServerAction = z.infer<typeof ServerAction>

export const ServerRequest = z.strictObject({
  name: z.string(),
  server: McpServer,
  action: ServerAction,
  access: Access,
})

export type ServerOutcome = Pick<McpStatus, 'error' | 'authorizationUrl'>

/** A server that fails to connect is an outcome, not an error. */
export async function actOnServer(
  context: RequestContext,
  { name, server, action }: z.infer<typeof ServerRequest>,
): Promise<ServerOutcome> {
  const gate = await openGate(context)
  const { error, authorizationUrl } = await (action.type === 'disconnect'
    ? context.pool.disconnect(name, server)
    : action.type === 'sign-in'
      ? gate.server(name, server).signIn(action.redirectUrl)
      : gate.server(name, server)[action.type]())
  const redactor = redactorFor(context, [{ servers: { [name]: server }, tools: [] }])
  return { error: redactor.redact(error, { shapes: false }).value, authorizationUrl }
}
