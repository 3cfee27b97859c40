import type { Program } from '../../experiments/command/programs'
import type { listModels } from '../../models/list-models'
import type { Model } from '../../models/model'
import type { ModelChoice } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import type { DefinedTool, McpServer, ToolContract } from '../../scenario/tool'
import type { Secrets } from '../../tools/config/secret-references'
import type { HeadersFor } from '../../tools/http/http-tool'
import type { McpPool, Permit } from '../../tools/mcp/pool'
import type { Use } from '../../tools/mcp/session'
import type { Tool } from '../../tools/tool'

export interface Uses {
  models?: ModelChoice[]
  servers?: McpServer[]
  tools?: DefinedTool[]
  programs?: Program[]
}

export const usesOf = ({ model, cheaper, servers, tools }: Scenario): Uses => ({
  models: cheaper ? [model, cheaper.model] : [model],
  servers: Object.values(servers),
  tools,
})

export const openedServer = (pool: McpPool, name: string, server: McpServer, permit: Permit) => ({
  tools: () => pool.tools(name, server, permit),
  use: <Result>(work: Use<Result>) => pool.use(name, server, permit, work),
  connect: () => pool.connect(name, server, permit),
  reconnect: () => pool.reconnect(name, server, permit),
  signIn: (redirectUrl: string) => pool.signIn(name, server, permit, redirectUrl),
})

/**
 * A use case's only way to a provider, an MCP server, an address or a program. Each method refuses what is not allowed,
 * so nothing rests on an earlier check.
 */
export interface Gate {
  /** Refuses before any work begins, and asks for all that is missing at once. */
  require(...uses: Uses[]): void
  /** Also throws if there is no key for it. */
  model(choice: ModelChoice): Model
  listModels(choice: ModelChoice, signal: AbortSignal): ReturnType<typeof listModels>
  server(name: string, server: McpServer): ReturnType<typeof openedServer>
  /** Its contract can always be read. It is refused when it is called. */
  tool: (definition: DefinedTool) => Tool
  /** The `${NAME}` references that have no value. */
  missingSecrets(scenario: Pick<Scenario, 'servers' | 'tools'>): string[]
  /** On a team server, the servers and tools that would get the caller's sign-in or own secrets, by name. */
  personalTools(scenario: Pick<Scenario, 'servers' | 'tools'>): string[]
  /** The scenario as the caller runs it: on a team server, with them as its person wherever that counts. */
  signedIn(scenario: Scenario): Scenario
  /** On a team server, asks before the scenario may change anything in the caller's name without their approval. */
  requireWaivers(scenario: Scenario, contracts: ToolContract[]): void
  /** The headers for a request that the person asked for by its address. */
  headersFor: HeadersFor
  /** What an experiment needs to have folders and programs of its own. */
  machine(): { folder: string; environment: NodeJS.ProcessEnv; secrets: Secrets }
}
