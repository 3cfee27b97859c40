import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import type { Scenario } from '../../scenario/scenario'
import { type DefinedTool, overrideOf, type ToolContract, type ToolOverride } from '../../scenario/tool'
import { schemaKeyOf, schemaOf, toolsIn } from '../../scenario/tool-json'
import { readPastedJson } from './pasted-json'

export const CATALOG_FORMATS = ['mcp', 'openai', 'anthropic', 'gemini'] as const
export type CatalogFormat = (typeof CATALOG_FORMATS)[number]

/** A provider's form has no place for these, so a tool in one declares nothing. */
function declaredIn({ inputSchema, title, annotations, outputSchema }: JsonObject): DefinedTool['declared'] {
  if ((inputSchema ?? annotations ?? outputSchema) === undefined) return {}
  return {
    ...(typeof title === 'string' && { title }),
    ...(isJsonObject(outputSchema) && { outputSchema }),
    annotations: isJsonObject(annotations) ? annotations : {},
  }
}

function readTool(entry: Json, index: number): DefinedTool {
  const fields = isJsonObject(entry) ? entry : {}
  const { name, description = null } = fields
  if (typeof name !== 'string' || !name.trim())
    throw new InputError(`Tool ${index + 1} of the catalog has no name: ${preview(JSON.stringify(entry))}. Add "name".`)
  if (description !== null && typeof description !== 'string')
    throw new InputError(`The description of ${name} is ${preview(JSON.stringify(description))}. Write it as text.`)
  const schema = schemaOf(fields)
  if (!isJsonObject(schema))
    throw new InputError(
      `The ${schemaKeyOf(fields)} of ${name} is ${preview(JSON.stringify(schema))}. Write it as a JSON Schema object.`,
    )
  return {
    name,
    description: description ?? '',
    parameters: schema,
    declared: declaredIn(fields),
    effect: 'read-only',
    answer: {
      kind: 'canned',
      result: { ok: true, note: 'A canned result: this tool came from a catalog, and did nothing.' },
    },
  }
}

/** Reads MCP, OpenAI, Anthropic or Gemini tool JSON. Two tools of one name are both kept, for lint to report. */
export const readCatalog = (text: string): DefinedTool[] => catalogIn(readPastedJson(text, 'catalog'))

export function catalogIn(json: Json): DefinedTool[] {
  const tools = toolsIn(json).map(readTool)
  if (tools.length) return tools
  throw new InputError(
    isJsonObject(json) && ('mcpServers' in json || 'servers' in json)
      ? 'The catalog is an MCP server configuration. Add it as a server instead.'
      : 'The catalog holds no tools. Give an MCP tools/list result, or OpenAI, Anthropic or Gemini tool JSON.',
  )
}

const hintsOf = ({ effect, untrusted }: ToolOverride): JsonObject => ({
  ...(effect && { readOnlyHint: effect === 'read-only', destructiveHint: effect === 'consequential' }),
  ...(untrusted !== undefined && { openWorldHint: untrusted }),
})

/** Hints are those that the tool declared, but for what the person has classed otherwise. Our own tools' follow their contract. */
export function mcpToolOf(tool: ToolContract, { effect, untrusted }: ToolOverride = {}) {
  const { name, description, parameters, returns, declared } = tool
  const outputSchema = declared?.outputSchema ?? returns
  const own = declared?.annotations
  // Needing approval says that a tool writes, and not that it destroys.
  const kept = effect === 'consequential' && own?.destructiveHint === false && { destructiveHint: false }
  return {
    name,
    ...(declared?.title !== undefined && { title: declared.title }),
    description,
    inputSchema: { ...parameters, type: 'object' as const },
    ...(isJsonObject(outputSchema) && (declared || outputSchema.type === 'object') && { outputSchema }),
    annotations: declared ? { ...own, ...hintsOf({ effect, untrusted }), ...kept } : hintsOf(tool),
  }
}

/** For MCP a `tools/list` result; for a provider, the value of a request's `tools`. */
export function exportCatalog(
  tools: ToolContract[],
  format: CatalogFormat,
  overrides: Scenario['overrides'] = {},
): Json {
  const declared = (schemaKey: string) =>
    tools.map(({ name, description, parameters }) => ({ name, description, [schemaKey]: parameters }))
  switch (format) {
    case 'mcp':
      return { tools: tools.map((tool) => mcpToolOf(tool, overrideOf(overrides, tool))) }
    case 'openai':
      return declared('parameters').map((tool) => ({ type: 'function', function: tool }))
    case 'anthropic':
      return declared('input_schema')
    case 'gemini':
      return [{ functionDeclarations: declared('parametersJsonSchema') }]
  }
}

/** A scenario's tools with a catalog's. One that is defined already takes the new wording, and keeps how it answers. */
export function mergeCatalog(scenario: Pick<Scenario, 'tools' | 'builtins'>, catalog: DefinedTool[]) {
  const tools = new Map(scenario.tools.map((tool) => [tool.name, tool]))
  const taken = new Set(scenario.builtins)
  const names: Record<'added' | 'updated' | 'leftOut', string[]> = { added: [], updated: [], leftOut: [] }
  for (const tool of catalog) {
    const { name, description, parameters, declared } = tool
    const before = tools.get(name)
    names[taken.has(name) ? 'leftOut' : before ? 'updated' : 'added'].push(name)
    if (!taken.has(name))
      tools.set(name, { ...(before ?? tool), description, parameters, ...(declared?.annotations && { declared }) })
    taken.add(name)
  }
  return { tools: [...tools.values()], ...names }
}
