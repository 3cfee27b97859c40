import { withInstructions } from '../../tools/mcp/instructions'
import { countTokens } from '../../cost/count-tokens'
import { estimateInput } from '../../cost/estimate-input'
import { sumOf } from '../../base/sum'
import { countedText } from '../../loop/context-pack'
import type { Model, ModelResult } from '../../models/model'
import { whyCutOff } from '../../models/reply/why-cut-off'
import { textOf } from '../../base/content'
import type { Context } from '../../trace/context'
import type { ContextItem } from '../../trace/run'
import type { PricedModel } from '../../scenario/model'
import { costOfReply, guess } from '../budget'
import { seededRandom, shuffled } from '../random'
import { type AttemptEnd, type AttemptItem, type Cost, joinCosts } from '../attempt'
import { grade } from './grade'
import { triedTool } from './line-up'
import { itemAt, type GradedDecision, knownAs, type Selection, type TriedTool } from './selection'
import { decideAfterSearch, expectedCalls, type TriedContext } from './search-first'

const EXPECTED_OUTPUT_TOKENS = 100
const MOST_KEPT_TEXT = 4000
const UNDECIDED = 'The reply was cut off before the model decided.'

const systemOf = (text: string) => ({ text, tokens: countTokens(text) })

export const promptContext = (prompt: string): Context => ({
  system: systemOf(''),
  tools: [],
  items: [{ kind: 'user', seq: 0, ...countedText(prompt) }],
  closing: false,
})

/** Distractors go in among the tools, which keep their order. */
function mixed(tools: TriedTool[], distractors: TriedTool[], seed: number): TriedTool[] {
  const taken = new Set(tools.flatMap((tool) => [tool.name, knownAs(tool)]))
  const random = seededRandom(seed)
  const all = [...tools]
  for (const tool of distractors)
    if (!taken.has(tool.name) && taken.add(tool.name)) all.splice(Math.floor(random() * (all.length + 1)), 0, tool)
  return all
}

/** Earlier calls in a frozen context go by the names of the catalog that is sent with it. */
function renamed(items: ContextItem[], names: Map<string, string>): ContextItem[] {
  const rename = <Named extends { name: string }>(named: Named) => ({
    ...named,
    name: names.get(named.name) ?? named.name,
  })
  return items.map((item) =>
    item.kind === 'model'
      ? { ...item, parts: item.parts.map((part) => (part.type === 'call' ? rename(part) : part)) }
      : item.kind === 'observation'
        ? rename(item)
        : item,
  )
}

/** What each attempt is sent. Its seed leaves out the variant, so that variants of one case see the same order. */
export function contextsOf(spec: Selection): (item: AttemptItem) => TriedContext {
  const systems = spec.catalogs.map(({ system = spec.system, instructions = spec.instructions }) => {
    const shared = systemOf(withInstructions(system, instructions))
    return spec.cases.map((given) =>
      given.system === undefined ? shared : systemOf(withInstructions(given.system, instructions)),
    )
  })
  const cases = spec.cases.map((given) => ({
    items: given.context ?? promptContext(given.prompt).items,
    tools: given.catalog?.map(triedTool),
    // A model call of a run is asked again with just the tools that it was sent.
    isFrozen: Boolean(given.context && given.catalog),
  }))
  const everyTool = spec.catalogs.flatMap(({ tools }) => tools)
  const names = spec.catalogs.map(({ tools }) => {
    const here = new Map(tools.map((tool) => [knownAs(tool), tool.name]))
    return new Map(everyTool.map((tool) => [tool.name, here.get(knownAs(tool)) ?? tool.name]))
  })
  return (item) => {
    const { catalog, distracted } = itemAt(spec.variants, item.variant)
    const given = itemAt(cases, item.case)
    const seed = spec.seed + 1_000_003 * (item.case * spec.samples + item.repeat)
    const own = given.tools ?? itemAt(spec.catalogs, catalog).tools
    const tools = distracted ? mixed(own, spec.distractors, seed + 1) : own
    return {
      system: itemAt(itemAt(systems, catalog), item.case),
      items: given.tools ? given.items : renamed(given.items, itemAt(names, catalog)),
      tools: spec.shuffle ? shuffled(tools, seed) : tools,
      closing: false,
      defer: !given.isFrozen && (itemAt(spec.catalogs, catalog).defer ?? spec.defer),
    }
  }
}

export const estimateCall = (context: TriedContext, model: PricedModel): Cost =>
  expectedCalls(context)
    .map((call) => guess(model, estimateInput(call, model.choice), EXPECTED_OUTPUT_TOKENS))
    .reduce(joinCosts)

export interface Asking {
  model: PricedModel
  call: Model
  signal: AbortSignal
}

/** One model call, and what it cost. */
export async function askOnce({ model, call, signal }: Asking, context: Context): Promise<[ModelResult, Cost]> {
  const reply = await call({ context, signal, onDelta: () => {} })
  return [reply, costOfReply(model, estimateInput(context, model.choice), reply)]
}

/** Asks for one decision and grades it. No tool can run: a context holds only their descriptions. */
export async function askCase(
  asking: Asking,
  given: Selection['cases'][number],
  context: TriedContext,
): Promise<AttemptEnd<GradedDecision>> {
  const { reply, cost, tools, search } = await decideAfterSearch((each) => askOnce(asking, each), given, context)
  if ('error' in reply) return { cost, failure: reply.error }
  const text = textOf(reply.parts).slice(0, MOST_KEPT_TEXT)
  const calls = reply.parts.flatMap((part) => {
    if (part.type !== 'call') return []
    const tool = tools.find(({ name }) => name === part.name)
    return { ...part, tool, name: tool ? knownAs(tool) : part.name }
  })
  if (reply.finish === 'length' && calls.length === 0 && !text.trim())
    return {
      cost,
      failure: { kind: 'reply', message: `${UNDECIDED} ${whyCutOff(asking.model.choice, reply)}`, retryable: false },
    }
  const result = {
    ...grade(given, calls),
    calls: calls.map(({ name, rawArgs }) => ({ name, rawArgs })),
    text,
    catalogTokens: sumOf(tools, ({ tokens }) => tokens),
    search,
  }
  return { cost, result }
}
