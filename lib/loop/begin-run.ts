import stringify from 'safe-stable-stringify'
import { countTokens, countTool } from '../cost/count-tokens'
import { priceOf } from '../cost/prices/price-of'
import { allowlistOf, whyClosed } from '../guards/allowlist'
import { InputError } from '../base/input-error'
import { checkExpression } from '../policies/pick'
import { needsWindowTool, windowTool } from '../tools/window-tool'
import { type Instructions, instructionsBlock, sentInstructions, withInstructions } from '../tools/mcp/instructions'
import { allowedTools } from '../scenario/setup'
import { FORMAT_VERSION } from '../trace/events'
import { foldEvents } from '../trace/fold'
import type { Run } from '../trace/run'
import type { ModelChoice } from '../scenario/model'
import { policiesIn } from '../scenario/tool-policies'
import type { Scenario } from '../scenario/scenario'
import { Setup } from '../scenario/setup-schema'
import { isNamed, overrideKeys, type ToolContract } from '../scenario/tool'
import { type Loop, record } from './loop'
import { deferralOf } from '../scenario/deferral'
import { SEARCH_TOOL, withSearch } from '../tools/search/search-tool'

/** A mistyped name in an access rule would protect nothing, so every name must find a tool. */
export function checkNames(scenario: Scenario, catalog: readonly ToolContract[]): void {
  const { allow = [], policy, faults, tools, overrides } = scenario
  const added = windowTool(catalog).name
  const uses = {
    'The allowlist': allow.filter((name) => name !== added && !(scenario.defer && name === SEARCH_TOOL)),
    'An access rule': policy.flatMap(({ deny = [], only = [], mandatoryApproval = [] }) => [
      ...deny,
      ...only,
      ...mandatoryApproval,
    ]),
    'The list of tools to keep loaded': deferralOf(scenario)?.keep ?? [],
    'A fault': faults.map((fault) => fault.tool),
    'A sub-agent': tools.flatMap(({ answer }) => (answer.kind === 'agent' ? answer.tools : [])),
  }
  for (const [user, names] of Object.entries(uses)) {
    const stray = names.find((name) => !catalog.some((tool) => isNamed(tool, [name])))
    if (stray !== undefined)
      throw new InputError(`${user} names "${stray}", which is not a tool here. Correct or remove it.`)
  }
  const keys = new Set(['*', ...catalog.flatMap((tool) => overrideKeys(tool.source))])
  const stray = Object.keys(overrides).find((key) => overrides[key]?.observations && !keys.has(key))
  if (stray !== undefined)
    throw new InputError(
      `An observation policy names "${stray}", which is not a tool here. Use the tool's original name, or SERVER/NAME.`,
    )
  for (const each of policiesIn(scenario)) if (each.kind === 'pick') checkExpression(each.expression)
}

function systemOf(prompt: string, sent: Instructions[]): Setup['system'] {
  const text = withInstructions(prompt, sent)
  const instructions = sent.map((each) => ({ ...each, tokens: countTokens(instructionsBlock(each)) }))
  return { text, tokens: countTokens(text), ...(sent.length > 0 && { instructions }) }
}

export function setupOf(
  scenario: Scenario,
  own: readonly ToolContract[],
  now: number,
  { reader, instructions = [] }: { reader?: ToolContract; instructions?: readonly Instructions[] } = {},
): Setup {
  const withReader = needsWindowTool(own, scenario) ? [...own, reader ?? windowTool(own)] : own
  const contracts = withSearch(withReader, scenario, (tool) => whyClosed(tool, scenario) === undefined).flat()
  const priced = (choice: ModelChoice) => ({ choice, price: priceOf(choice, now) })
  const allowlist = allowlistOf(contracts, scenario)
  const allowed = allowedTools({ catalog: contracts, allowlist })
  return {
    scenario,
    system: systemOf(scenario.system, sentInstructions(instructions, scenario, allowed)),
    catalog: contracts.map(countTool),
    allowlist,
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
  const change = setupChangeOf(main.setup, setup)
  if (Object.keys(change).length > 0) record(loop, main, { type: 'setup-changed', change, removed })
}

export function setupChangeOf(before: Setup, after: Setup): Partial<Setup> {
  const changed = Setup.keyof().options.filter((key) => stringify(after[key]) !== stringify(before[key]))
  return Object.fromEntries(changed.map((key) => [key, after[key]]))
}
