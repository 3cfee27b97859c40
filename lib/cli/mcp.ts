import { McpServer, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { allowlistOf } from '../guards/allowlist'
import { validateArgs } from '../guards/validate-args'
import { builtinTools } from '../samples/builtin-tools'
import { plural } from '../base/format'
import { InputError, messageOf } from '../base/input-error'
import { catalogOf, propertiesOf } from '../tools/catalog'
import { mcpToolOf } from '../tools/config/catalog-file'
import { errorResult, type RunTool, type Tool, type ToolResult } from '../tools/tool'
import { textOf } from '../base/content'
import { JsonObject } from '../base/content-schema'
import { identityOf } from '../scenario/identity'
import type { Scenario } from '../scenario/scenario'
import { note } from './terminal/printed'
import { loadScenario } from './run'
import { withEngine } from './with-engine'

/** Writes the signed-in person into a tool's identity arguments, as the loop does. */
function signedIn({ contract, run }: Required<Tool>, scenario: Scenario): Required<Tool> {
  const identity = identityOf(scenario)
  const own = Object.entries(contract.identity).map(([name, field]) => [name, identity?.[field] ?? null] as const)
  return { contract, run: (args, context) => run({ ...args, ...Object.fromEntries(own) }, context) }
}

/** Tells the client that it has to name the person itself. */
function unsigned({ contract, run }: Required<Tool>, { user }: Scenario): Required<Tool> {
  const words = `Required: the id of the person whose data to use${user ? `, such as ${user}` : ''}.`
  const own = Object.keys(contract.identity).map((name) => [name, { type: 'string', description: words }] as const)
  const properties = { ...propertiesOf(contract.parameters), ...Object.fromEntries(own) }
  return { contract: { ...contract, parameters: { ...contract.parameters, properties } }, run }
}

function toolsOf(scenario: Scenario, isSignedIn: boolean): Required<Tool>[] {
  const tools = builtinTools(scenario.builtins)
  const contracts = catalogOf(
    tools.map((tool) => tool.contract),
    scenario,
  )
  const allowed = allowlistOf(contracts, scenario)
  return contracts.flatMap((contract, index) => {
    const run = tools[index]?.run
    return run && allowed.includes(contract.name) ? (isSignedIn ? signedIn : unsigned)({ contract, run }, scenario) : []
  })
}

/** Serves a scenario's built-in tools until standard input ends. Their state lasts as long. */
export async function mcpCommand(name: string, { user }: { user?: string }, version: string): Promise<void> {
  const loaded = await withEngine((engine) => loadScenario(engine, name))
  const scenario = { ...loaded, user: user ?? loaded.user }
  const tools = toolsOf(scenario, user !== undefined)
  if (!tools.length) throw new InputError(`Scenario "${name}" has no built-in tools to serve. Try trip-cost.`)
  const world: JsonObject = {}

  async function call(run: RunTool, args: JsonObject, signal: AbortSignal): Promise<ToolResult> {
    try {
      const result = await run(args, { scenario, world, now: Date.now(), signal })
      Object.assign(world, result.change)
      return result
    } catch (error) {
      return errorResult('tool_failed', messageOf(error))
    }
  }

  serveStdio(
    () => {
      const mcp = new McpServer({ name: 'turnscope', version }, { instructions: scenario.description || undefined })
      mcp.server.registerCapabilities({ tools: {} })
      mcp.server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ contract }) => mcpToolOf(contract)) }))
      mcp.server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
        const tool = tools.find(({ contract }) => contract.name === params.name)
        if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${params.name}.`)
        const args = JsonObject.parse(params.arguments ?? {})
        const problems = validateArgs(tool.contract.parameters, args)
        const timeout = new AbortController()
        const timer = setTimeout(() => timeout.abort(), tool.contract.timeoutSeconds * 1000)
        const { content, isError } = problems
          ? errorResult('invalid_arguments', problems)
          : await call(tool.run, args, AbortSignal.any([mcpReq.signal, timeout.signal]))
        clearTimeout(timer)
        return { content: [{ type: 'text', text: textOf(content) }], isError }
      })
      return mcp
    },
    { onerror: (error) => note(error.message) },
  )
  note(`Serving ${plural(tools.length, 'tool')} of ${scenario.name} over MCP on standard input and output.`)
}
