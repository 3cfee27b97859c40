import { asList, type Json, type JsonObject, objectsOf, textOf } from '../../base/content'
import { objectOf, stringOf } from '../../import/json'
import { isCatalogItem } from '../../import/live/request-of'
import { readSettings } from '../../import/messages/exchange'
import { readMessages } from '../../import/messages/messages'
import { schemaOf } from '../../scenario/tool-json'
import type { ModelRequest, Wire } from '../send'
import { isPrompt } from './chat'
import { itemsIn } from './formats'
import { mapped, type Tool, withField, without } from './wire-format'
import { withBody } from './with-body'

/* What a request holds beside its messages: the model, the system prompt and the catalog. */

const MODEL_IN_PATH = /(?<=\/models\/).+?(?=(?::|%3A)\w+$)/

const DEPLOYMENT = /(?<=\/deployments\/)[^/]+/

/** Gemini names it in the path, and Azure may. */
export const modelOf = ({ wire, url, json }: Pick<ModelRequest, 'wire' | 'url' | 'json'>): string =>
  (wire === 'gemini'
    ? MODEL_IN_PATH.exec(url.pathname)?.[0]
    : stringOf(json()?.model) || DEPLOYMENT.exec(url.pathname)?.[0]) ?? ''

export function withModel(request: ModelRequest, model: string): ModelRequest {
  if (request.wire !== 'gemini') return withBody(request, { ...request.json(), model })
  const url = new URL(request.url)
  url.pathname = url.pathname.replace(MODEL_IN_PATH, encodeURIComponent(model.replace(/^models\//, '')))
  return { ...request, url }
}

export function systemOf(wire: Wire, body: JsonObject): string {
  const items = itemsIn(wire, body).filter((item) => !isCatalogItem(item))
  const end = items.findIndex((item) => !isPrompt(item))
  const prompts = readMessages(end < 0 ? items : items.slice(0, end))
  const texts = prompts.map((prompt) => (prompt.role === 'system' ? textOf(prompt.content) : ''))
  return [readSettings(body).system, ...texts].filter(Boolean).join('\n\n')
}

/** Where a request, one of Codex's items or namespaces, or one of Gemini's groups lists tools. */
const LISTS = ['tools', 'functionDeclarations', 'function_declarations']
export const TOOL_CHOICES = ['tool_choice', 'parallel_tool_calls', 'toolConfig', 'tool_config']

/** Gives a tool's definition back, changed or not, or null to take it out. */
type Change = (definition: JsonObject) => JsonObject | null

function changedEntry(entry: JsonObject, change: Change): Json[] {
  const list = LISTS.find((key) => entry[key])
  if (list) {
    const given = asList(entry[list])
    const members = mapped(given, (member) => changedEntry(member, change))
    return members === given ? [entry] : members.length > 0 ? [{ ...entry, [list]: members }] : []
  }
  const wrapper = ['function', 'custom'].find((key) => entry[key])
  const definition = objectOf(wrapper ? entry[wrapper] : entry)
  // Tool search is how the model reaches deferred tools, and is no tool of the agent's.
  if (!definition.name || stringOf(entry.type).startsWith('tool_search')) return [entry]
  const changed = change(definition)
  return changed ? [wrapper ? withField(entry, wrapper, changed) : changed] : []
}

/** Passes each named tool through `change`, wherever the request declares it. */
export function withTools(body: JsonObject, change: Change): JsonObject {
  const { input } = body
  const declared = (item: JsonObject) => (isCatalogItem(item) ? changedEntry(item, change) : item)
  const outer = Array.isArray(input) ? withField(body, 'input', mapped(input, declared)) : body
  if (!body.tools) return outer
  const [changed] = objectsOf(changedEntry(outer, change))
  if (!changed) return without(outer, 'tools', ...TOOL_CHOICES)
  // A cache mark on a tool that was taken out moves to the last one left.
  const [mark, kept] = [body, changed].map(({ tools }) => objectsOf(tools).findLast((tool) => tool.cache_control))
  if (!mark || kept) return changed
  const tools = objectsOf(changed.tools)
  const last = tools.findLast((tool) => !tool.defer_loading)
  const marked = (tool: JsonObject) =>
    tool === last ? withField(tool, 'cache_control', mark.cache_control ?? null) : tool
  return { ...changed, tools: tools.map(marked) }
}

export function catalogOf(body: JsonObject): (Tool & { custom: boolean })[] {
  const tools: ReturnType<typeof catalogOf> = []
  withTools(body, (definition) => {
    const { name, description, type, format } = definition
    const parameters = objectOf(schemaOf(definition))
    const custom = (type === 'custom' || Boolean(format)) && !definition.input_schema
    tools.push({ name: stringOf(name), description: stringOf(description), parameters, custom })
    return definition
  })
  return tools
}
