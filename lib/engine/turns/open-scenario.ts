import { countParts } from '../../cost/count-tokens'
import { priceOf } from '../../cost/prices/price-of'
import { checkNames, setupOf } from '../../loop/begin-run'
import type { Loop } from '../../loop/loop'
import { scriptedModel } from '../../models/scripted/scripted-model'
import { builtinTools } from '../../samples/builtin-tools'
import { outsideUses } from '../../tools/outside-uses'
import { InputError } from '../../base/input-error'
import { catalogTools } from '../../tools/catalog'
import { instructionsOf } from '../../tools/mcp/instructions'
import type { Tool } from '../../tools/tool'
import { isStandIn, type ModelChoice, modelName } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import type { Setup } from '../../scenario/setup'
import { redactorFor, type RequestContext } from '../engine'
import { type Gate, usesOf } from '../gate/gate'
import { openGate } from '../gate/open-gate'

/** The tools that run inside Turnscope or need no connection. */
export const localTools = async (scenario: Scenario, define: Gate['tool']): Promise<Tool[]> => [
  ...builtinTools(scenario.builtins),
  ...(scenario.data.server.tools.length > 0
    ? await (await import('../../samples/sample-server')).sampleServerTools(scenario)
    : []),
  ...scenario.tools.map((definition) => define(definition)),
]

export function checkModel(choice: ModelChoice, gate: Gate): void {
  if (isStandIn(choice)) return
  if (!choice.id)
    throw new InputError(`"${modelName(choice)}" names no model. Choose one in the model picker, or write PROVIDER:ID.`)
  gate.model(choice)
}

export interface OpenScenario extends Pick<Loop, 'model' | 'tool' | 'redactor'> {
  /** What a new turn records, and the secrets that were removed from it. */
  resolve(): { setup: Setup; removed?: string[] }
}

/** Connects a scenario to its models and tools, if each command and address in it is allowed. */
export async function openScenario(context: RequestContext, given: Scenario): Promise<OpenScenario> {
  const { pool, meter } = context
  const gate = await openGate(context)
  const scenario = gate.signedIn(given)
  const redactor = redactorFor(context, [scenario])
  const redact = <T>(value: T) => redactor.redact(value, { shapes: scenario.checks.secrets })
  const [written] = redact(outsideUses(scenario)).removed
  if (written)
    throw new InputError(
      `A command, address or header in the scenario holds a secret (${written}). Write \${NAME} there instead.`,
    )
  gate.require(usesOf(scenario))
  checkModel(scenario.model, gate)
  if (scenario.cheaper) checkModel(scenario.cheaper.model, gate)

  const served = Object.entries(scenario.servers).map(([name, server]) => gate.server(name, server).tools())
  const offered = (await Promise.all([localTools(scenario, gate.tool), ...served])).flat()
  const tools = catalogTools(offered, scenario)
  gate.requireWaivers(
    scenario,
    offered.map((tool) => tool.contract),
  )
  const instructions = instructionsOf(pool, scenario)
  const byName = new Map(tools.map((tool) => [tool.contract.name, tool.run]))
  return {
    redactor,
    tool(name) {
      const run = byName.get(name)
      return run && ((args, given) => run(args, { ...given, person: context.caller?.person.id }))
    },
    model(choice) {
      const call = choice.provider === 'scripted' ? scriptedModel(scenario.script, countParts) : gate.model(choice)
      return meter?.({ choice, price: priceOf(choice, Date.now()) }, call) ?? call
    },
    resolve() {
      const { value, removed } = redact({ scenario, instructions, contracts: tools.map((tool) => tool.contract) })
      checkNames(value.scenario, value.contracts)
      return {
        setup: setupOf(value.scenario, value.contracts, Date.now(), { instructions: value.instructions }),
        removed: removed.length > 0 ? removed : undefined,
      }
    },
  }
}
