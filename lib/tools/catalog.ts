import { groupBy } from '../base/sum'
import { portableSchema } from '../models/request/portable-schema'
import { preview } from '../base/format'
import { InputError } from '../base/input-error'
import { isJsonObject, type JsonObject } from '../base/content'
import type { Scenario } from '../scenario/scenario'
import { overrideOf, type ToolContract } from '../scenario/tool'
import type { Tool } from './tool'

export const propertiesOf = ({ properties }: JsonObject): JsonObject => (isJsonObject(properties) ? properties : {})

/** Every argument that the model is offered, also those behind a union or a reference at the root. */
export const offeredArguments = ({ parameters }: ToolContract): JsonObject => portableSchema(parameters).properties

function withDescriptions(parameters: JsonObject, descriptions: Record<string, string>): JsonObject {
  const properties = Object.entries(propertiesOf(parameters)).map(([name, schema]) => [
    name,
    Object.hasOwn(descriptions, name) && isJsonObject(schema) ? { ...schema, description: descriptions[name] } : schema,
  ])
  return { ...parameters, properties: Object.fromEntries(properties) }
}

function overridden(contract: ToolContract, { overrides, identityArgs }: Scenario): ToolContract {
  const {
    enabled: _,
    agentsOnly: __,
    observations: ___,
    parameterDescriptions,
    ...terms
  } = overrideOf(overrides, contract)
  const tool = { ...contract, ...terms }
  const carriers = identityArgs.filter((name) => Object.hasOwn(offeredArguments(tool), name))
  return {
    ...tool,
    identity: { ...tool.identity, ...Object.fromEntries(carriers.map((name) => [name, 'user' as const])) },
    parameters: parameterDescriptions ? withDescriptions(tool.parameters, parameterDescriptions) : tool.parameters,
  }
}

export const repeatedNames = (tools: readonly { name: string }[]): Set<string> =>
  new Set([...groupBy(tools, ({ name }) => name)].flatMap(([name, same]) => (same.length > 1 ? name : [])))

/** Contracts from every source as one catalog: a server's name goes in front only where two collide, then overrides apply. */
export function catalogOf(contracts: readonly ToolContract[], scenario: Scenario): ToolContract[] {
  const shared = repeatedNames(contracts)
  const catalog = contracts.map((contract) => {
    const { server } = contract.source
    const name = server !== undefined && shared.has(contract.name) ? `${server}_${contract.name}` : contract.name
    return overridden({ ...contract, name }, scenario)
  })
  const [twice] = repeatedNames(catalog)
  if (twice !== undefined) throw new InputError(`Two tools are named "${twice}". Rename or remove one of them.`)
  return catalog
}

/** A mistyped name would leave a tool in the wrong class. */
export function checkClassed(classed: readonly string[], names: readonly string[]): void {
  const stray = classed.find((name) => !names.includes(name))
  if (stray === undefined) return
  const known =
    names.length > 0 ? `The tools are ${preview([...new Set(names)].join(', '), 300)}.` : 'There are no tools.'
  throw new InputError(
    `An effect override or --read-only names "${stray}", which is not a tool here. ${known} Correct or remove it.`,
  )
}

/** Only once its servers have listed their tools can a scenario be checked. `SERVER/NAME` may go stale with such a list. */
export function checkOverrides({ overrides, servers }: Scenario, contracts: readonly ToolContract[]): void {
  if (Object.keys(servers).length === 0) return
  const classed = Object.keys(overrides).filter((key) => overrides[key]?.effect && key !== '*' && !key.includes('/'))
  checkClassed(
    classed,
    contracts.map(({ source }) => source.name),
  )
}

/** The same tools under their contracts in the catalog. */
export function catalogTools(tools: readonly Tool[], scenario: Scenario): Tool[] {
  const contracts = tools.map((tool) => tool.contract)
  checkOverrides(scenario, contracts)
  return catalogOf(contracts, scenario).map((contract, index) => ({ ...tools[index], contract }))
}
