import type { Scenario } from '../../scenario/scenario'
import type { McpServer } from '../../scenario/tool'
import type { Variant } from '../../scenario/variant'
import { lineOf } from './command-words'

/** A server's address, or its command as it is typed. */
export const serverLine = (server: McpServer): string =>
  'url' in server ? server.url : lineOf([server.command, ...server.args])

export const serversLine = (servers: Scenario['servers']): string => Object.values(servers).map(serverLine).join(' + ')

/** Another build, named after what starts it. */
export const buildVariant = (servers: Scenario['servers']): Variant => ({ name: serversLine(servers), servers })
