import type { Access } from '../../engine/access'
import type { Scenario } from '../../scenario/scenario'
import { addServers } from '../../tools/config/add-servers'
import { serverFrom } from '../../tools/config/mcp-config'
import { serverUse } from '../../tools/outside-uses'

type ServerFlags = Partial<Record<'header' | 'env', string[]>>

/** Each line as a configuration of one server. */
export const typedConfigs = (lines: string[], { header, env }: ServerFlags) =>
  lines.map((line) => {
    const { name, server, secrets } = serverFrom(line, { headers: header, env })
    return { servers: { [name]: server }, secrets }
  })

/** The servers of `--against-mcp`. As with `--mcp`, typing one is agreeing to it, and its secrets join `access`. */
export function typedServers(lines: string[], flags: ServerFlags, access: Access): Scenario['servers'] {
  const typed = typedConfigs(lines, flags)
  const { servers, secrets } = addServers({ servers: {}, tools: [] }, typed, { held: access.secrets, named: [] })
  Object.assign(access.secrets, secrets)
  access.agreed.push(...Object.values(servers).map(serverUse))
  return servers
}
