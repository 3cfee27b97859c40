import { DEFAULT_POLICY, parsePolicy, type Policy } from '../policies/policy'
import type { Scenario } from './scenario'
import { overrideOf, type ToolContract } from './tool'
import { isAddedTool } from './deferral'

type Policies = Pick<Scenario, 'observations' | 'overrides'>

/** A tool's own observation policy, or else the scenario's. A fetched page or a search is short already, so it can only be masked. */
export function policyOf({ observations, overrides }: Policies, tool: ToolContract | undefined): Policy {
  const policy = parsePolicy((tool && overrideOf(overrides, tool).observations) ?? observations)
  return isAddedTool(tool) && policy.kind !== 'mask' ? parsePolicy(DEFAULT_POLICY) : policy
}

/** Every observation policy that a scenario names. */
export const policiesIn = ({ observations, overrides }: Policies): Policy[] =>
  [observations, ...Object.values(overrides).flatMap((override) => override.observations ?? [])].map(parsePolicy)

/** Splits `[TOOL=]POLICY`. */
export function policyParts(text: string): { tool?: string; policy: string } {
  const [, tool, policy = text] = /^([^:=]+)=(.*)$/s.exec(text) ?? []
  return { tool, policy }
}

/** A scenario under `POLICY`, for every tool that has none of its own, or under `TOOL=POLICY`. */
export function withPolicy<Given extends Policies>(scenario: Given, text: string): Given {
  const { tool: name, policy: observations } = policyParts(text)
  parsePolicy(observations)
  if (name === undefined) return { ...scenario, observations }
  const tool = name.trim()
  return { ...scenario, overrides: { ...scenario.overrides, [tool]: { ...scenario.overrides[tool], observations } } }
}
