import stringify from 'safe-stable-stringify'
import type { McpServer } from '../../scenario/tool'
import { isSignInName, type Secrets, serverReferences } from '../../tools/config/secret-references'
import type { Permit } from '../../tools/mcp/pool'
import { secretsOf } from '../access'
import { type Granting, listedValue, refuseUnlisted } from './granting'
import type { ServerGrant } from './grants-schema'

/** Any difference counts, since an argument, a folder or a variable can each change what runs. */
export const grantFor = ({ grants }: Granting, server: McpServer) =>
  grants.servers.find((grant) => stringify(grant.server) === stringify(server))

export const isFilledByServer = ({ variables }: ServerGrant, name: string): boolean =>
  isSignInName(name) || variables.includes(name)

export function permitFor(granting: Granting, server: McpServer): Permit {
  const words = 'url' in server ? server.url : [server.command, ...server.args].join(' ')
  const grant = grantFor(granting, server) ?? refuseUnlisted(granting, `The MCP server ${words}, as written here,`)
  const secrets: Secrets = (name) =>
    isFilledByServer(grant, name) ? listedValue(granting, name) : secretsOf(granting.context)(name)
  return Object.assign(secrets, { origins: grant.signInAt.map((url) => new URL(url).origin) })
}

/** The `${NAME}` references that the person must fill. */
export function ownReferences(granting: Granting, server: McpServer): string[] {
  const grant = grantFor(granting, server)
  return serverReferences(server).filter((name) => !(grant && isFilledByServer(grant, name)))
}

export const isPersonalServer = (granting: Granting, server: McpServer): boolean =>
  ownReferences(granting, server).length > 0 ||
  serverReferences(server).some(isSignInName) ||
  granting.context.pool.status('', server).signedIn
