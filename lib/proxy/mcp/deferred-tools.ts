import type { CallToolResult } from '@modelcontextprotocol/server'
import { type JsonObject, textOf } from '../../base/content'
import { isSearchTool, searchLimitOf, withLoaded } from '../../scenario/deferral'
import type { ToolContract } from '../../scenario/tool'
import type { Variant } from '../../scenario/variant'
import { answerSearch } from '../../tools/search/find-tools'
import { notLoadedMessage } from '../../tools/search/search-tool'
import { freeToolName } from '../../tools/window-tool'

export const READ_ONLY = { readOnlyHint: true, destructiveHint: false, openWorldHint: false }

export const textResult = (text: string, isError = false): CallToolResult => ({
  content: [{ type: 'text', text }],
  ...(isError && { isError }),
})

const runnerIn = (open: readonly ToolContract[]): string => freeToolName('call_tool', open)

export const isRunner = (open: readonly ToolContract[], name: unknown): boolean =>
  open.some(isSearchTool) && name === runnerIn(open)

/** The search, and a tool that runs what it found, for a client that keeps to its first list. */
function listedSearch(search: ToolContract, runner: string) {
  const definitions = { type: 'boolean', description: `Also return the tools' definitions, for use with ${runner}` }
  const { properties } = search.parameters
  return [
    {
      name: search.name,
      description: search.description,
      inputSchema: { ...search.parameters, properties: Object.assign({}, properties, { definitions }) },
      annotations: READ_ONLY,
    },
    {
      name: runner,
      description: `Runs a tool that ${search.name} found. Use it only if that tool is not among your own.`,
      inputSchema: {
        type: 'object',
        properties: {
          name: { type: 'string', description: "The tool's name" },
          arguments: { type: 'object', description: 'As its definition asks', additionalProperties: true },
        },
        required: ['name'],
      },
      // It stands for every deferred tool, so a client must treat it as the least safe of them.
      annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    },
  ]
}

/** What one client has loaded. Each method takes the open tools as they are now, since a server may change its list. */
export function deferredTools(variant: Variant) {
  const loaded = new Set<string>()
  let isListStale = false

  return {
    /** Of the servers' tools as they would be listed, those that the client gets now. */
    list(open: readonly ToolContract[], all: { name: string }[]): object[] {
      isListStale = false
      const search = open.find(isSearchTool)
      if (!search) return all
      const byName = new Map(all.map((tool) => [tool.name, tool]))
      return withLoaded(open, loaded).flatMap((tool): object | object[] =>
        tool === search ? listedSearch(search, runnerIn(open)) : (byName.get(tool.name) ?? []),
      )
    },

    async search(open: readonly ToolContract[], args: JsonObject, announce: () => void) {
      const { content, isError, found } = await answerSearch(open, args, searchLimitOf(variant))
      if (found.length === 0) return textResult(textOf(content), isError)
      const tools = found.flatMap((name) => open.find((tool) => tool.name === name) ?? [])
      // A client that has not asked for the list since the last announcement is taken to ignore them.
      const needsDefinitions = args.definitions === true || isListStale
      const before = loaded.size
      for (const { name, deferred } of tools) if (deferred) loaded.add(name)
      if (loaded.size > before) {
        isListStale = true
        announce()
      }
      const definitions = tools.map(({ name, description, parameters }) => ({ name, description, parameters }))
      const more = needsDefinitions
        ? `Run any that is not among your tools with ${runnerIn(open)}. Definitions: ${JSON.stringify(definitions)}`
        : `If they are not among your tools, search for one's name with definitions: true, and use ${runnerIn(open)}.`
      return textResult(`${textOf(content)}\n${more}`)
    },

    /** An error for the model, if the tool is deferred and no search has found it. */
    refusalOf(open: readonly ToolContract[], name: unknown): CallToolResult | undefined {
      const tool = open.find((each) => each.name === name)
      const search = open.find(isSearchTool)
      if (!search || !tool?.deferred || loaded.has(tool.name)) return undefined
      return textResult(notLoadedMessage(tool.name, search.name), true)
    },
  }
}
