import { LRUCache } from 'lru-cache'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { memoize } from '../../base/memoize'
import { fieldOf, stringOf } from '../../import/json'
import type { Policy } from '../../policies/policy'
import type { Variant } from '../../scenario/variant'
import { schemaKeyOf } from '../../scenario/tool-json'
import { type AppliedVariant, applyVariant, type OwnTool, type ToolDefinition } from '../../variants/apply-variant'
import type { Wire } from '../send'
import { FORMATS } from '../wires/formats'
import { catalogOf, TOOL_CHOICES, withTools } from '../wires/setup'
import { withField } from '../wires/wire-format'
import type { CallFilter } from './calls'

/** What a variant means for one request's catalog. */
export interface Plan extends CallFilter, Pick<AppliedVariant<OwnTool>, 'policyOf' | 'observe' | 'strays' | 'reader'> {
  /** By the client's name. */
  offered: Map<string, ToolDefinition & { own: OwnTool }>
  /** The model's name for each tool that the variant renames. */
  sentNames: ReadonlyMap<string, string>
  hasTools: boolean
  /** Whether a reply may hold a call that must not reach the client as it is. */
  filtersCalls: boolean
}

/** The proxy can go on from a reply only if that is one reply, and comes at once. */
export const canHideCalls = (body: JsonObject): boolean =>
  !body.background && Number(body.n ?? fieldOf(fieldOf(body, 'generationConfig'), 'candidateCount') ?? 1) <= 1

function planOf(variant: Variant, tools: OwnTool[], hides: boolean): Plan {
  const applied = applyVariant(variant, tools)
  const offered = new Map(applied.tools.map((tool) => [tool.own.name, tool]))
  const renames = applied.tools.flatMap(({ name, own }) => (name === own.name ? [] : [[own.name, name] as const]))
  const ownNames = new Map(renames.map(([own, sent]) => [sent, own]))
  const reader = hides ? applied.reader : undefined
  const withdrawn = tools.map(({ name }) => name).filter((name) => !offered.has(name) && !ownNames.has(name))
  const hidden = new Set(hides ? [...withdrawn, ...(reader ? [reader.name] : [])] : [])
  return {
    ...applied,
    policyOf: memoize(applied.policyOf, new LRUCache<OwnTool | string, Policy>({ max: 1000 })),
    reader,
    offered,
    ownNames,
    sentNames: new Map(renames),
    isHidden: (name) => hidden.has(name),
    hasTools: tools.length > 0,
    filtersCalls: hidden.size > 0 || renames.length > 0,
  }
}

/** Agents repeat a few catalogs, so each is worked out once. */
export function planner(variant: Variant): (body: JsonObject) => Plan {
  const plans = memoize(
    (key: string) => {
      const [tools, hides]: [OwnTool[], boolean] = JSON.parse(key)
      return planOf(variant, tools, hides)
    },
    new LRUCache<string, Plan>({ max: 100 }),
  )
  return (body) => {
    // Two of Codex's namespaces may each have a tool of one name.
    const tools = new Map(catalogOf(body).map((tool) => [tool.name, tool]))
    return plans(JSON.stringify([[...tools.values()], canHideCalls(body)]))
  }
}

function reworded(definition: JsonObject, { name, description, parameters, own }: ToolDefinition & { own: OwnTool }) {
  let changed = withField(definition, 'name', name)
  if (description !== own.description) changed = { ...changed, description }
  const key = schemaKeyOf(definition)
  const schema = key && definition[key]
  if (parameters === own.parameters || !key || !isJsonObject(schema) || !isJsonObject(schema.properties)) return changed
  // Only the descriptions are taken over, since the schema may be in Gemini's dialect.
  const properties = Object.entries(schema.properties).map(([argument, given]) => {
    const said = fieldOf(fieldOf(parameters.properties, argument), 'description')
    return [argument, isJsonObject(given) && said !== undefined ? withField(given, 'description', said) : given]
  })
  return { ...changed, [key]: { ...schema, properties: Object.fromEntries(properties) } }
}

/** A choice of tools, under the names that the model knows. */
function renamedChoice(choice: Json, names: ReadonlyMap<string, string>, isName = false): Json {
  if (typeof choice === 'string') return (isName && names.get(choice)) || choice
  if (Array.isArray(choice)) return choice.map((member) => renamedChoice(member, names, isName))
  if (!isJsonObject(choice)) return choice
  return Object.fromEntries(
    Object.entries(choice).map(([key, value]) => [key, renamedChoice(value, names, /names?$/i.test(key))]),
  )
}

/** The request with the variant's catalog. `read_result` is in it from the first request on, so that the cache holds. */
export function withCatalog(wire: Wire, body: JsonObject, { offered, sentNames, reader }: Plan): JsonObject {
  let changed = withTools(body, (definition) => {
    const tool = offered.get(stringOf(definition.name))
    return tool ? reworded(definition, tool) : null
  })
  for (const key of sentNames.size > 0 ? TOOL_CHOICES : [])
    if (changed[key]) changed = { ...changed, [key]: renamedChoice(changed[key], sentNames) }
  return reader ? FORMATS[wire].withTool(changed, reader) : changed
}
