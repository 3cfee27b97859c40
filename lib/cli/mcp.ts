import { McpServer, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { allowlistOf } from '../guards/allowlist'
import { validateArgs } from '../guards/validate-args'
import { builtinTools } from '../samples/builtin-tools'
import { plural } from '../base/format'
import { InputError, messageOf } from '../base/input-error'
import { catalogOf, propertiesOf } from '../tools/catalog'
import { mcpToolOf } from '../tools/config/catalog-file'
import { errorResult, jsonResult, type RunTool, type Tool, type ToolResult } from '../tools/tool'
import { textOf } from '../base/content'
import { JsonObject } from '../base/content-schema'
import { identityOf } from '../scenario/identity'
import type { Scenario } from '../scenario/scenario'
import { note } from './terminal/printed'
import { loadScenario } from './run'
import { withEngine } from '../engine/engine'
import { countTokens } from '../cost/count-tokens'
import { withDeadline } from '../base/with-deadline'
import { checkedPolicy } from '../policies/pick'
import { newPolicySession } from '../policies/withheld'
import { overrideKeys, type ToolContract } from '../scenario/tool'
import { policyOf, policyParts, withPolicy } from '../scenario/tool-policies'
import { needsWindowTool, windowTool } from '../tools/window-tool'

export interface McpFlags {
  user?: string
  policy?: string[]
}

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

/** The policies that `--policy` names. The scenario's own are for its loop, so with no flag a client gets whole results. */
function policiesFrom(flags: string[], contracts: ToolContract[]): Pick<Scenario, 'observations' | 'overrides'> {
  for (const { tool, policy } of flags.map(policyParts)) {
    if (checkedPolicy(policy).kind === 'mask')
      throw new InputError(
        'mask changes what a model was sent earlier, which a server cannot do. Use head, window or pick.',
      )
    if (tool && !contracts.some(({ source }) => overrideKeys(source).includes(tool.trim())))
      throw new InputError(`--policy names "${tool}", which is not a tool here. Use the tool's original name.`)
  }
  return flags.reduce(withPolicy, { observations: 'full', overrides: {} })
}

/** Serves a scenario's built-in tools until standard input ends. Their state lasts as long. */
export async function mcpCommand(name: string, { user, policy = [] }: McpFlags, version: string): Promise<void> {
  const loaded = await withEngine((engine) => loadScenario(engine, name))
  const scenario = { ...loaded, user: user ?? loaded.user }
  const tools = toolsOf(scenario, user !== undefined)
  if (!tools.length) throw new InputError(`Scenario "${name}" has no built-in tools to serve. Try trip-cost.`)
  const world: JsonObject = {}

  const contracts = tools.map(({ contract }) => contract)
  const policies = policiesFrom(policy, contracts)
  const reading = windowTool(contracts)
  const session = newPolicySession(reading.name, { count: countTokens, bounded: (work) => withDeadline('It', work) })
  const read: RunTool = async (args) => {
    const fetched = session.fetch(args)
    return typeof fetched === 'string' ? jsonResult(fetched) : errorResult(fetched.error, fetched.message)
  }
  if (needsWindowTool(contracts, { ...scenario, ...policies })) tools.push({ contract: reading, run: read })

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
        let text = textOf(content)
        if (!problems && tool.run !== read) text = session.apply(text, !!isError, policyOf(policies, tool.contract))
        return { content: [{ type: 'text', text }], isError }
      })
      return mcp
    },
    { onerror: (error) => note(error.message) },
  )
  note(`Serving ${plural(tools.length, 'tool')} of ${scenario.name} over MCP on standard input and output.`)
}
