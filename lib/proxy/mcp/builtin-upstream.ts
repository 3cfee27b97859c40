import { type JsonObject, textOf } from '../../base/content'
import { JsonObject as Arguments } from '../../base/content-schema'
import { messageOf } from '../../base/input-error'
import { allowlistOf } from '../../guards/allowlist'
import { validateArgs } from '../../guards/validate-args'
import { builtinTools } from '../../samples/builtin-tools'
import { identityOf } from '../../scenario/identity'
import type { Scenario } from '../../scenario/scenario'
import { catalogOf, propertiesOf } from '../../tools/catalog'
import { mcpToolOf } from '../../tools/config/catalog-file'
import { errorResult, type Tool, type ToolResult } from '../../tools/tool'
import type { Upstream } from './upstream'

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

/** A scenario's built-in tools as a server, whose state lasts as long as it does. Undefined if there are none. */
export function builtinUpstream(scenario: Scenario, isSignedIn: boolean): Upstream | undefined {
  const tools = toolsOf(scenario, isSignedIn)
  if (tools.length === 0) return undefined
  const world: JsonObject = {}

  async function call({ contract, run }: Required<Tool>, args: JsonObject, cancel?: AbortSignal): Promise<ToolResult> {
    const problems = validateArgs(contract.parameters, args)
    if (problems) return errorResult('invalid_arguments', problems)
    const timeout = new AbortController()
    const timer = setTimeout(() => timeout.abort(), contract.timeoutSeconds * 1000)
    try {
      const signal = AbortSignal.any([timeout.signal, cancel ?? []].flat())
      const result = await run(args, { scenario, world, now: Date.now(), signal })
      Object.assign(world, result.change)
      return result
    } catch (error) {
      return errorResult('tool_failed', messageOf(error))
    } finally {
      clearTimeout(timer)
    }
  }

  return {
    name: 'turnscope',
    isModern: true,
    capabilities: { tools: {} },
    instructions: scenario.description || undefined,
    async request(_, params, options) {
      const tool = tools.find(({ contract }) => contract.name === options?.toolDefinition?.name)
      if (!tool) return { tools: tools.map(({ contract }) => mcpToolOf(contract)) }
      const { content, isError } = await call(tool, Arguments.parse(params.arguments ?? {}), options?.signal)
      return { content: [{ type: 'text', text: textOf(content) }], isError }
    },
  }
}
