import type { JsonObject } from '../base/content'
import { withDeadline } from '../base/with-deadline'
import { countTokens } from '../cost/count-tokens'
import { allowlistOf } from '../guards/allowlist'
import { applyPolicy } from '../policies/apply-policy'
import { withNote } from '../policies/head'
import { checkExpression } from '../policies/pick'
import type { Policy } from '../policies/policy'
import type { Window } from '../policies/window'
import { answerFetch } from '../policies/withheld'
import { Scenario } from '../scenario/scenario'
import { isNamed, overrideKeys, type ToolContract } from '../scenario/tool'
import { DEFAULT_TERMS } from '../scenario/default-terms'
import { policiesIn, policyOf } from '../scenario/tool-policies'
import type { Variant } from '../scenario/variant'
import { catalogOf } from '../tools/catalog'
import { readerFor } from '../tools/window-handle'
import { needsWindowTool, windowTool } from '../tools/window-tool'
import { withVariant } from './with-variant'
import { deferralOf } from '../scenario/deferral'
import { withSearch } from '../tools/search/search-tool'

/** What a model is sent of a tool. */
export interface ToolDefinition {
  name: string
  description: string
  parameters: JsonObject
}

/** A tool as its agent or its MCP server declares it. */
export type OwnTool = ToolDefinition & { server?: string }

export interface Observation {
  text: string
  /** The whole text in pages, which the caller keeps for `fetchWithheld`. The same result always gives the same handle. */
  withheld?: { handle: string; window: Window }
}

export interface AppliedVariant<Tool extends OwnTool> {
  /** The tools that the model is offered, in their order, each with the one that it was made from. */
  tools: (ToolDefinition & { own: Tool })[]
  /** `read_result`, to offer after them, where a policy needs it. */
  reader?: ToolDefinition
  /** Where `defer` can apply: the same tools and the reader, with the deferred ones marked and the search added. */
  searchable: ToolContract[]
  /** The names in the variant that match no tool. */
  strays: string[]
  /** Of one of the given tools, or of a tool that is known only by its name. */
  policyOf: (tool: Tool | string) => Policy
  /** What the model is first shown of a result's text. It depends on nothing but its arguments and the variant. */
  observe: (tool: Tool | string, result: string, isError?: boolean) => Observation
}

const contractOf = ({ name, description, parameters, server }: OwnTool): ToolContract => ({
  ...DEFAULT_TERMS,
  name,
  description,
  parameters,
  source: { kind: 'trace', name, server },
})

const definitionOf = ({ name, description, parameters }: ToolDefinition) => ({ name, description, parameters })

/** Outside our loop, nothing is changed that the variant does not name. */
const UNCHANGED = Scenario.parse({ observations: 'full' })

/**
 * Applies a variant to someone else's tools and results, as the loop does to its own. `hasOthers` says that there
 * are tools besides `own`, which are known only once they are called.
 */
export function applyVariant<Tool extends OwnTool>(
  variant: Variant,
  own: readonly Tool[],
  hasOthers = false,
): AppliedVariant<Tool> {
  const scenario = withVariant(UNCHANGED, variant)
  for (const policy of policiesIn(scenario)) if (policy.kind === 'pick') checkExpression(policy.expression)
  const catalog = catalogOf(own.map(contractOf), scenario)
  const allowed = new Set(allowlistOf(catalog, scenario))
  const open = catalog.filter(({ name }) => allowed.has(name))
  const reader = windowTool(catalog)
  const needsReader =
    needsWindowTool(open, scenario) || (hasOthers && policiesIn(scenario).some(({ kind }) => kind === 'window'))
  const named = [...(variant.tools ?? []), ...(deferralOf(scenario)?.keep ?? [])]
  const keys = new Set(['*', ...catalog.flatMap(({ source }) => overrideKeys(source))])
  const policyFor = (tool: Tool | string) =>
    policyOf(scenario, contractOf(typeof tool === 'string' ? { name: tool, description: '', parameters: {} } : tool))

  return {
    tools: own.flatMap((tool, index) => {
      const contract = catalog[index]
      return contract && allowed.has(contract.name) ? { ...definitionOf(contract), own: tool } : []
    }),
    reader: needsReader ? definitionOf(reader) : undefined,
    searchable: withSearch(needsReader ? [...open, reader] : open, scenario).flat(),
    strays: [
      ...new Set([
        ...named.filter((name) => ![...catalog, reader].some((tool) => isNamed(tool, [name]))),
        ...Object.keys(scenario.overrides).filter((key) => !keys.has(key)),
      ]),
    ],
    policyOf: policyFor,
    observe(tool, result, isError = false) {
      const policy = policyFor(tool)
      if (policy.kind === 'full') return { text: result }
      const { text, withheld } = applyPolicy(result, isError, policy, {
        count: countTokens,
        bounded: (work) => withDeadline('It', work),
        reader: readerFor([reader]),
      })
      return { text, withheld: withheld && { handle: withheld.handle, window: withheld } }
    },
  }
}

/** Answers a call of `read_result`, from the windows that `observe` gave. */
export function fetchWithheld(
  args: JsonObject,
  windowOf: (handle: string) => Window | undefined,
): { text: string; isError: boolean } {
  const fetched = answerFetch(args, windowOf)
  return 'view' in fetched
    ? { text: withNote(fetched.view.body, fetched.view.note), isError: false }
    : { text: JSON.stringify(fetched), isError: true }
}
