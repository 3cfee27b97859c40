import type { ModelChoice } from '../scenario/model'
import type { Scenario } from '../scenario/scenario'
import type { ToolOverride } from '../scenario/tool'
import { policyParts, withPolicy } from '../scenario/tool-policies'
import type { Variant } from '../scenario/variant'
import { underSameNames } from './same-servers'

type Overrides = Scenario['overrides']

/** Another model of the scenario's provider is at the same address, unless it names its own. */
export const besideModel = (own: ModelChoice, other: ModelChoice = own): ModelChoice => ({
  ...other,
  baseUrl: other.baseUrl ?? (other.provider === own.provider ? own.baseUrl : undefined),
})

export const mapOverrides = (overrides: Overrides, change: (override: ToolOverride) => ToolOverride): Overrides =>
  Object.fromEntries(Object.entries(overrides).map(([key, override]) => [key, change(override)]))

/** A policy or retry budget for all tools replaces the scenario's for single tools too. The variant's own come last. */
function overridesOf({ overrides }: Scenario, { policy = [], retries, overrides: own = {} }: Variant): Overrides {
  const isForAll = policy.some((text) => policyParts(text).tool === undefined)
  const kept = mapOverrides(retries === undefined ? overrides : { '*': {}, ...overrides }, (override) => ({
    ...override,
    ...(isForAll && { observations: undefined }),
    ...(retries !== undefined && { retries }),
  }))
  const merged = Object.entries(own).map(([key, override]): [string, ToolOverride] => {
    const described = [kept[key]?.parameterDescriptions, override.parameterDescriptions]
    const parameterDescriptions = described.some(Boolean) ? { ...described[0], ...described[1] } : undefined
    return [key, { ...kept[key], ...override, parameterDescriptions }]
  })
  return { ...kept, ...Object.fromEntries(merged) }
}

/** A scenario under a variant. `command` and `env` are left to whoever starts the program. */
export function withVariant(base: Scenario, given: Variant): Scenario {
  const variant = underSameNames(base, given)
  const { policy = [], tools, system = base.system, servers = base.servers, faults = base.faults } = variant
  const changed: Scenario = {
    ...base,
    system,
    servers,
    faults,
    defer: variant.defer ?? base.defer,
    model: besideModel(base.model, variant.model),
    overrides: overridesOf(base, variant),
    ...(tools && { allow: tools, checks: { ...base.checks, allowlist: true } }),
  }
  // JSON drops the keys that were set to undefined, which would hide a wider override.
  return JSON.parse(JSON.stringify(policy.reduce(withPolicy, changed)))
}
