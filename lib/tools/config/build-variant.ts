import type { Scenario } from '../../scenario/scenario'
import type { Variant } from '../../scenario/variant'
import { serverLineOf } from './mcp-config'

const LONGEST_NAME = 40

export const serversLine = (servers: Scenario['servers']): string =>
  Object.values(servers).map(serverLineOf).join(' + ')

/** Another build, named after what starts it, unless that is too long for a table. */
export function buildVariant(servers: Scenario['servers']): Variant {
  const line = serversLine(servers)
  return { name: line.length > LONGEST_NAME ? `Other build (${Object.keys(servers).join(' + ')})` : line, servers }
}
