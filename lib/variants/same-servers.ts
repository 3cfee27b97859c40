import type { Scenario } from '../scenario/scenario'
import type { Variant } from '../scenario/variant'

/**
 * A variant's server that stands in for one of the scenario's takes that one's name, so that its tools keep their names,
 * and their overrides and access rules. It does if the scenario lacks only its name, and the variant only that one's.
 */
export function underSameNames({ servers: own }: Pick<Scenario, 'servers'>, variant: Variant): Variant {
  const { servers, overrides, tools, policy, faults } = variant
  if (!servers) return variant
  const onlyIn = (some: object, others: object) => Object.keys(some).filter((name) => !Object.hasOwn(others, name))
  const [from, ...added] = onlyIn(servers, own)
  const [to, ...gone] = onlyIn(own, servers)
  if (from === undefined || to === undefined || added.length + gone.length > 0) return variant
  const renamed = (key: string) => (key.startsWith(`${from}/`) ? to + key.slice(from.length) : key)
  return {
    ...variant,
    servers: Object.fromEntries(Object.entries(servers).map(([name, server]) => [name === from ? to : name, server])),
    overrides: overrides && Object.fromEntries(Object.entries(overrides).map(([key, value]) => [renamed(key), value])),
    tools: tools?.map(renamed),
    policy: policy?.map(renamed),
    faults: faults?.map((fault) => ({ ...fault, tool: renamed(fault.tool) })),
  }
}
