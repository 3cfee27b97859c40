import stringify from 'safe-stable-stringify'
import { countTokens, countTool } from '../cost/count-tokens'
import { priceOf } from '../cost/price-of'
import { allowlistOf } from '../guards/allowlist'
import { InputError } from '../text/input-error'
import { FORMAT_VERSION } from '../trace/events'
import { foldEvents } from '../trace/fold'
import type { Run } from '../trace/run'
import type { ModelChoice } from '../trace/setup/model'
import type { Scenario } from '../trace/setup/scenario'
import { Setup } from '../trace/setup/setup'
import { isNamed, type ToolContract } from '../trace/setup/tool'
import { type Loop, record } from './loop'

/** A mistyped name in a policy would protect nothing, so every name must find a tool. */
export function checkNames({ allow = [], policy, faults, tools }: Scenario, catalog: readonly ToolContract[]): void {
  const uses = {
    'The allowlist': allow,
    'The policy': policy.flatMap(({ deny = [], only = [], mandatoryApproval = [] }) => [
      ...deny,
      ...only,
      ...mandatoryApproval,
    ]),
    'A fault': faults.map((fault) => fault.tool),
    'A sub-agent': tools.flatMap(({ answer }) => (answer.kind === 'agent' ? answer.tools : [])),
  }
  for (const [user, names] of Object.entries(uses)) {
    const stray = names.find((name) => !catalog.some((tool) => isNamed(tool, [name])))
    if (stray !== undefined)
      throw new InputError(`${user} names "${stray}", which is not a tool here. Correct or remove it.`)
  }
}

export function setupOf(scenario: Scenario, contracts: readonly ToolContract[], now: number): Setup {
  const priced = (choice: ModelChoice) => ({ choice, price: priceOf(choice, now) })
  return {
    scenario,
    system: { text: scenario.system, tokens: countTokens(scenario.system) },
    catalog: contracts.map(countTool),
    allowlist: allowlistOf(contracts, scenario),
    model: priced(scenario.model),
    cheaper: scenario.cheaper ? priced(scenario.cheaper.model) : null,
  }
}

export const beginRun = (setup: Setup, at: number, removed?: string[]): Run =>
  foldEvents([{ type: 'run-started', seq: 0, at, version: FORMAT_VERSION, source: 'turnscope', setup, removed }])

/** Records what differs in the set-up of a follow-up turn. */
export function changeSetup(loop: Pick<Loop, 'run' | 'clock'>, setup: Setup, removed?: string[]): void {
  const { main } = loop.run
  if (setup.scenario.user !== main.setup.scenario.user && main.items.length > 0)
    throw new InputError("This run holds another person's conversation. Start a new run to change who is signed in.")
  const change = differenceOf(main.setup, setup)
  if (Object.keys(change).length > 0) record(loop, main, { type: 'setup-changed', change, removed })
}

export function differenceOf(before: Setup, after: Setup): Partial<Setup> {
  const changed = Setup.keyof().options.filter((key) => stringify(after[key]) !== stringify(before[key]))
  return Object.fromEntries(changed.map((key) => [key, after[key]]))
}
