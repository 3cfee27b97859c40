import { withBuiltins } from '../../samples/with-builtins'
import type { Scenario } from '../../scenario/scenario'
import type { Effect } from '../../scenario/tool'
import type { Variant } from '../../scenario/variant'
import { mapOverrides, withVariant } from '../../variants/with-variant'
import type { Design, Task } from './design'

/** Every call that is not read-only then waits for approval, whatever the scenario says, so none runs unseen. */
function guarded(scenario: Scenario): Scenario {
  const raised = <Terms extends { effect?: Effect }>(terms: Terms): Terms =>
    terms.effect === 'reversible' ? { ...terms, effect: 'consequential' } : terms
  return {
    ...scenario,
    checks: { ...scenario.checks, approval: true },
    overrides: mapOverrides(scenario.overrides, raised),
    tools: scenario.tools.map((tool) => (tool.answer.kind === 'http' ? raised(tool) : tool)),
  }
}

/** What a task runs under in one variant. `draw` moves the seed of a flaky fault: it differs between repeats, and is equal across variants. */
export function scenarioFor(design: Design, task: Pick<Task, 'scenario'>, variant: Variant, draw = 0): Scenario {
  const base = { ...(task.scenario ?? design.scenario), model: design.scenario.model }
  const changed = withBuiltins(withVariant(base, variant), variant.tools)
  const faults = changed.faults.map((fault) => (fault.kind === 'flaky' ? { ...fault, seed: fault.seed + draw } : fault))
  return guarded({ ...changed, faults })
}
