import type { Scenario } from '../scenario/scenario'
import { BUILTIN_TOOLS } from './builtin-tools'

/** Adds the built-in tools among `names` that a scenario lacks. */
export function withBuiltins(scenario: Scenario, names: readonly string[] = []): Scenario {
  // A server may have a tool of a built-in's name, and then that one is meant.
  const isOwn = (name: string) =>
    Object.keys(scenario.servers).length > 0 ||
    scenario.data.server.tools.includes(name) ||
    scenario.tools.some((tool) => tool.name === name)
  const added = names.filter((name) => BUILTIN_TOOLS.some(({ contract }) => contract.name === name) && !isOwn(name))
  return { ...scenario, builtins: [...new Set([...scenario.builtins, ...added])] }
}
