import { BUILTIN_TOOLS } from '../../samples/builtin-tools'
import type { ModelChoice } from '../../scenario/model'
import { policyParts, withPolicy } from '../../scenario/tool-policies'
import type { Scenario } from '../../scenario/scenario'
import type { Effect, ToolOverride } from '../../scenario/tool'
import type { Design, Task, Variant } from './design'

/** Another model of the scenario's provider is at the same address, unless it names its own. */
export const besideModel = (own: ModelChoice, other: ModelChoice = own): ModelChoice => ({
  ...other,
  baseUrl: other.baseUrl ?? (other.provider === own.provider ? own.baseUrl : undefined),
})

const mapOverrides = ({ overrides }: Scenario, change: (override: ToolOverride) => ToolOverride) =>
  Object.fromEntries(Object.entries(overrides).map(([key, override]) => [key, change(override)]))

/** Every call that is not read-only then waits for approval, whatever the scenario says, so none runs unseen. */
function guarded(scenario: Scenario): Scenario {
  const raised = <Terms extends { effect?: Effect }>(terms: Terms): Terms =>
    terms.effect === 'reversible' ? { ...terms, effect: 'consequential' } : terms
  return {
    ...scenario,
    checks: { ...scenario.checks, approval: true },
    overrides: mapOverrides(scenario, raised),
    tools: scenario.tools.map((tool) => (tool.answer.kind === 'http' ? raised(tool) : tool)),
  }
}

function withTools(scenario: Scenario, allow: string[]): Scenario {
  // A server may have a tool of a built-in's name, and then that one is meant.
  const isOwn = (name: string) =>
    Object.keys(scenario.servers).length > 0 ||
    scenario.data.server.tools.includes(name) ||
    scenario.tools.some((tool) => tool.name === name)
  const added = allow.filter((name) => BUILTIN_TOOLS.some(({ contract }) => contract.name === name) && !isOwn(name))
  const builtins = [...new Set([...scenario.builtins, ...added])]
  return { ...scenario, builtins, allow, checks: { ...scenario.checks, allowlist: true } }
}

/**
 * What a task runs under in one variant. A policy or retry budget for all tools replaces those of single tools too.
 * `draw` moves the seed of a flaky fault: it differs between repeats, and is equal across variants.
 */
export function scenarioFor(design: Design, task: Pick<Task, 'scenario'>, variant: Variant, draw = 0): Scenario {
  const { policy = [], tools, retries } = variant
  const base = task.scenario ?? design.scenario
  const isForAll = policy.some((text) => policyParts(text).tool === undefined)
  const overrides = mapOverrides(base, (override) => ({
    ...override,
    ...(isForAll && { observations: undefined }),
    ...(retries !== undefined && { retries }),
  }))
  const changed: Scenario = {
    ...base,
    model: besideModel(design.scenario.model, variant.model),
    overrides: retries === undefined ? overrides : { ...overrides, '*': { ...overrides['*'], retries } },
    faults: (variant.faults ?? base.faults).map((fault) =>
      fault.kind === 'flaky' ? { ...fault, seed: fault.seed + draw } : fault,
    ),
  }
  // JSON drops the keys that were set to undefined, which would hide a wider override.
  return JSON.parse(JSON.stringify(guarded(policy.reduce(withPolicy, tools ? withTools(changed, tools) : changed))))
}
