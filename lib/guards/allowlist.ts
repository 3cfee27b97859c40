import { isWindowTool, needsWindowTool } from '../tools/window-tool'
import { IdentityField, type AccessRule } from '../scenario/person'
import { identityOf } from '../scenario/identity'
import type { Scenario } from '../scenario/scenario'
import { isNamed, overrideOf, type ToolContract } from '../scenario/tool'
import { isAddedTool, isSearchTool } from '../scenario/deferral'

/** With nobody signed in only the surface is known, and a rule about anything else applies: it cannot be ruled out. */
function rulesFor(scenario: Scenario): AccessRule[] {
  const known: Partial<Record<string, string>> = identityOf(scenario) ?? { surface: scenario.surface }
  const fits = (field: string, wanted: string | string[]) =>
    [wanted].flat().some((value) => (known[field] ?? value).toLowerCase() === value.toLowerCase())
  return scenario.policy.filter(({ when }) => Object.entries(when).every(([field, wanted]) => fits(field, wanted)))
}

function audienceOf({ when }: AccessRule): string {
  const fields = IdentityField.options.flatMap((field) =>
    when[field] ? `${field} ${[when[field]].flat().join(' or ')}` : [],
  )
  return fields.join(', ') || 'everyone'
}

/** Why this turn may not use a tool, or undefined if it may. */
export function whyClosed(tool: ToolContract, scenario: Scenario): string | undefined {
  if (isAddedTool(tool)) return undefined
  if (overrideOf(scenario.overrides, tool).enabled === false) return 'switched off'
  if (!scenario.checks.allowlist) return undefined
  if (scenario.allow && !isNamed(tool, scenario.allow)) return 'not on the allowlist'
  const rule = rulesFor(scenario).find(({ deny = [], only }) => isNamed(tool, deny) || (only && !isNamed(tool, only)))
  return rule && `closed to ${audienceOf(rule)}`
}

/** The tools that the main thread is sent, or those of a sub-agent that lists `agentTools`. */
export function allowlistOf(
  catalog: readonly ToolContract[],
  scenario: Scenario,
  agentTools?: readonly string[],
): string[] {
  const open = catalog
    .filter((tool) => (agentTools ? isNamed(tool, agentTools) : !overrideOf(scenario.overrides, tool).agentsOnly))
    .filter((tool) => !isAddedTool(tool) && whyClosed(tool, scenario) === undefined)
  // It reads only what an open tool has returned, so it is open whenever one of those needs it.
  const added = needsWindowTool(open, scenario) ? catalog.filter(isWindowTool) : []
  const search = open.some((tool) => tool.deferred) ? catalog.filter(isSearchTool) : []
  return [...open, ...added, ...search].map((tool) => tool.name)
}

export const isApprovalMandatory = (tool: ToolContract, scenario: Scenario): boolean =>
  rulesFor(scenario).some(({ mandatoryApproval = [] }) => isNamed(tool, mandatoryApproval))
