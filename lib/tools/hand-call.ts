import type { Scenario } from '../scenario/scenario'
import { overrideOf, type ToolContract } from '../scenario/tool'
import { toolKeyOf, removeTools, withoutStrayNames } from './tool-names'

/**
 * A call by hand, as a run whose script asks for that one call, so that the loop guards, filters and audits it like any
 * other. The run has only the tool's own source: no other server is started for it, or can stop it.
 */
export function handCall(
  scenario: Scenario,
  catalog: readonly ToolContract[],
  tool: ToolContract,
  rawArgs: string,
): { scenario: Scenario; message: string } {
  const { name, source } = tool
  const { effect = tool.effect } = overrideOf(scenario.overrides, tool)
  const isOwn = (other: Partial<typeof source>) =>
    other.server === source.server && (source.server !== undefined || other.name === source.name)
  const own = withoutStrayNames(
    removeTools(scenario, catalog, (other) => !isOwn(other)),
    catalog.filter((other) => isOwn(other.source)),
  )
  const key = toolKeyOf(source)
  // A script would read `{{=` as arithmetic. JSON can hold it only in a string, where the escape means the same.
  const call = [{ tool: name, args: rawArgs.replaceAll('{{=', String.raw`{{\u003d`) }]
  const rules = [
    { when: { calls: { [name]: 0 } }, call },
    { when: {}, call: [], say: 'That call was made by hand, on the Tools page.' },
  ]
  return {
    message: `Call ${name} by hand.`,
    scenario: {
      ...own,
      name: `${own.name}, call by hand`,
      model: { provider: 'scripted', id: '' },
      cheaper: undefined,
      script: [{ message: '', rules }],
      overrides: { ...own.overrides, [key]: { ...own.overrides[key], name, agentsOnly: false } },
      policy: effect === 'read-only' ? own.policy : [...own.policy, { when: {}, mandatoryApproval: [key] }],
      caps: { ...own.caps, iterations: 2, tokens: 'none', costUsd: 'none' },
      checks: { ...own.checks, inputSize: false, injection: false },
      data: source.kind === 'builtin' ? own.data : { ...own.data, documents: [] },
    },
  }
}
