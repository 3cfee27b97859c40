import type { Scenario } from '../../scenario/scenario'
import type { McpServer } from '../../scenario/tool'
import type { Variant } from '../../scenario/variant'
import { lineOf } from './command-words'

const LONGEST_NAME = 40

/** A server's address, or its command as it is typed. */
const serverLine = (server: McpServer): string =>
  'url' in server ? server.url : lineOf([server.command, ...server.args])

export const serversLine = (servers: Scenario['servers']): string => Object.values(servers).map(serverLine).join(' + ')

/** Another build, named after what starts it, unless that is too long for a table. */
export function buildVariant(servers: Scenario['servers']): Variant {
  const line = serversLine(servers)
  return { name: line.length > LONGEST_NAME ? `Other build (${Object.keys(servers).join(' + ')})` : line, servers }
}
