import stringify from 'safe-stable-stringify'
import type { Scenario } from '../../scenario/scenario'
import { McpServer } from '../../scenario/tool'
import type { McpConfig } from './mcp-config'
import { renameReferences, scenarioReferences, serverReferences } from './secret-references'

type Values = Record<string, string>
export type FoundServers = Pick<McpConfig, 'servers' | 'secrets'>

/** The secret names that are already in use. */
export interface TakenSecrets {
  held: Values
  /** Names that something refers to. One with no value here must not be given another server's. */
  named: readonly string[]
}

function firstFree(wanted: string, separator: string, isFree: (name: string) => boolean): string {
  let name = wanted
  for (let count = 2; !isFree(name); count++) name = `${wanted}${separator}${count}`
  return name
}

/** The same server, with each of its new `secrets` under a name that stands for nothing else. */
export function withFreeSecrets(server: McpServer, secrets: Values, { held, named }: TakenSecrets) {
  const own = serverReferences(server)
  const names = new Map<string, string>()
  const values: Values = {}
  for (const [wanted, value] of Object.entries(secrets).filter(([name]) => own.includes(name))) {
    const isFree = (name: string) =>
      (name === wanted || !own.includes(name)) &&
      !Object.hasOwn(values, name) &&
      (Object.hasOwn(held, name) ? held[name] === value : !named.includes(name))
    const name = firstFree(wanted, '_', isFree)
    names.set(wanted, name)
    values[name] = value
  }
  return { server: McpServer.parse(JSON.parse(renameReferences(JSON.stringify(server), names))), secrets: values }
}

/**
 * Adds servers under free names, so that none replaces another or is sent another's secret. A server that is there
 * already is not added twice. Returns all the servers, the secrets to hold, and the names of those that were found.
 */
export function addServers(
  scenario: Pick<Scenario, 'servers' | 'tools'>,
  found: readonly FoundServers[],
  taken: TakenSecrets,
): FoundServers & { names: string[] } {
  const written = found.flatMap(({ servers, secrets }) =>
    scenarioReferences({ servers, tools: [] }).filter((name) => !Object.hasOwn(secrets, name)),
  )
  const servers = new Map(Object.entries(scenario.servers))
  const secrets: Values = {}
  const names = found.flatMap((config) =>
    Object.entries(config.servers).map(([wanted, given]) => {
      const held = { ...taken.held, ...secrets }
      // Pasting a server again is how its forgotten secrets are given back.
      const isKnown = stringify(servers.get(wanted)) === stringify(given)
      const others = Object.fromEntries([...servers].filter(([name]) => !isKnown || name !== wanted))
      const named = [
        ...(isKnown ? [] : taken.named),
        ...written,
        ...scenarioReferences({ ...scenario, servers: others }),
      ]
      const free = withFreeSecrets(given, config.secrets, { held, named })
      const isFree = (name: string) => stringify(servers.get(name) ?? free.server) === stringify(free.server)
      const name = firstFree(wanted, '', isFree)
      servers.set(name, free.server)
      Object.assign(secrets, free.secrets)
      return name
    }),
  )
  return { servers: Object.fromEntries(servers), secrets, names }
}
