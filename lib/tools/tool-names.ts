import type { Scenario } from '../scenario/scenario'
import { overrideKeys, type ToolContract } from '../scenario/tool'

type Source = ToolContract['source']

/** The name that finds this tool alone, however it is renamed or prefixed. */
export const toolKeyOf = ({ name, server }: Source): string => (server === undefined ? name : `${server}/${name}`)

const namesOf = (tools: readonly ToolContract[]): Set<string> =>
  new Set(tools.flatMap((tool) => [tool.name, ...overrideKeys(tool.source)]))

/**
 * Changes each place where a scenario names a tool. A name that becomes undefined goes, with its fault or override.
 * An allowlist or an `only` that loses its last name stays, since without it every tool would be open.
 */
export function mapNames(scenario: Scenario, change: (name: string) => string | undefined): Scenario {
  const changed = (names: string[]) => [...new Set(names.flatMap((name) => change(name) ?? []))]
  const unlessEmpty = (names: string[] = []) => (changed(names).length > 0 ? changed(names) : undefined)
  const { allow, policy, faults, overrides, tools, defer } = scenario
  return {
    ...scenario,
    allow: allow && changed(allow),
    ...(typeof defer === 'object' && defer.keep && { defer: { ...defer, keep: changed(defer.keep) } }),
    policy: policy.flatMap((rule) => {
      const lists = {
        deny: unlessEmpty(rule.deny),
        only: rule.only && changed(rule.only),
        mandatoryApproval: unlessEmpty(rule.mandatoryApproval),
      }
      const wasEmptied = (rule.deny ?? rule.mandatoryApproval) && !Object.values(lists).some(Boolean)
      return wasEmptied ? [] : { when: rule.when, ...lists }
    }),
    faults: faults.flatMap((fault) => changed([fault.tool]).map((tool) => ({ ...fault, tool }))),
    overrides: Object.fromEntries(
      Object.entries(overrides).flatMap(([key, override]) => changed([key]).map((name) => [name, override])),
    ),
    tools: tools.map((tool) =>
      tool.answer.kind === 'agent' ? { ...tool, answer: { ...tool.answer, tools: changed(tool.answer.tools) } } : tool,
    ),
  }
}

/** Only for a whole catalog: a server that is not connected would lose the rules about its tools. */
export function withoutStrayNames(scenario: Scenario, catalog: readonly ToolContract[]): Scenario {
  const known = namesOf(catalog).add('*')
  return mapNames(scenario, (name) => (known.has(name) ? name : undefined))
}

/** Removes servers, and built-in and defined tools, with all that names them. A server is asked for with no `name`. */
export function removeTools(
  scenario: Scenario,
  catalog: readonly ToolContract[],
  isRemoved: (source: Partial<Source>) => boolean,
): Scenario {
  const stays = ({ server, name }: Source) => !isRemoved(server === undefined ? { name } : { server })
  const left = catalog.filter((tool) => stays(tool.source))
  const kept = namesOf(left).add('*')
  const lost = namesOf(catalog)
  const servers = Object.keys(scenario.servers).filter((server) => isRemoved({ server }))
  // A prefix goes when the tool that it collided with does.
  const prefixed = new Map(left.map(({ source }) => [`${source.server}_${source.name}`, toolKeyOf(source)]))
  const rest = mapNames(scenario, (name) => {
    if (kept.has(name)) return prefixed.get(name) ?? name
    return lost.has(name) || servers.some((server) => name.startsWith(`${server}/`)) ? undefined : name
  })
  return {
    ...rest,
    builtins: rest.builtins.filter((name) => !isRemoved({ name })),
    tools: rest.tools.filter(({ name }) => !isRemoved({ name })),
    servers: Object.fromEntries(Object.entries(rest.servers).filter(([server]) => !servers.includes(server))),
  }
}
