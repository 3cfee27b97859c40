import { isApprovalMandatory } from '../../guards/allowlist'
import type { Scenario } from '../../scenario/scenario'
import { overrideOf, type ToolContract } from '../../scenario/tool'
import { serverUse, toolUses } from '../../tools/outside-uses'
import type { Granting } from './granting'
import { isPersonalTool } from './listed-addresses'
import { isPersonalServer } from './listed-servers'

function runsUnasked(tool: ToolContract, scenario: Scenario): boolean {
  const { effect = tool.effect } = overrideOf(scenario.overrides, tool)
  return (effect !== 'consequential' || !scenario.checks.approval) && !isApprovalMandatory(tool, scenario)
}

/**
 * What the person must agree to where a scenario, which anyone may have written, lets a tool change something in their
 * name unasked. `contracts` are as their sources give them.
 */
export function waivedApprovals(granting: Granting, scenario: Scenario, contracts: ToolContract[]): string[] {
  const unasked = contracts.filter((tool) => runsUnasked(tool, scenario))
  const words = (tools: ToolContract[], use: string) =>
    tools.length > 0
      ? `Run ${tools.map(({ name }) => JSON.stringify(name)).join(', ')} as you, without your approval of each call.\n${use}`
      : []
  const ofServers = Object.entries(scenario.servers).flatMap(([name, server]) => {
    const writing = unasked.filter(({ source, effect }) => source.server === name && effect === 'consequential')
    return isPersonalServer(granting, server) ? words(writing, serverUse(server)) : []
  })
  const ofAddresses = scenario.tools.flatMap((tool) => {
    const writes = tool.answer.kind === 'http' && tool.answer.method !== 'GET'
    const own = unasked.filter(({ source }) => source.kind === 'http' && source.name === tool.name)
    return writes && isPersonalTool(granting, tool) ? words(own, toolUses(tool).join()) : []
  })
  return [...ofServers, ...ofAddresses]
}
