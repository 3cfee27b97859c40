import { type CallToolResult, isCallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { isJsonObject, textOf } from '../../base/content'
import { JsonObject } from '../../base/content-schema'
import type { Variant } from '../../scenario/variant'
import { toolResult } from '../../tools/mcp/result'
import { applyVariant } from '../../variants/apply-variant'
import { newWithheldStore } from '../../variants/withheld-store'
import { forward, type Route } from './route'
import { fromEach, listAll, type Upstream } from './upstream'
import { deferredTools, isRunner, READ_ONLY, textResult } from './deferred-tools'
import { parseJson } from '../../base/json-path'
import { isSearchTool } from '../../scenario/deferral'

const Described = z.object({ description: z.string().catch(''), inputSchema: JsonObject.catch({}) })

const objectSchema = (parameters: JsonObject) => ({ ...parameters, type: 'object' as const })

async function ownTools(upstream: Upstream) {
  return (await listAll(upstream, 'tools/list', 'tools', 'name')).map(([name, listed]) => {
    const { description, inputSchema: parameters } = Described.parse(listed)
    return { name, description, parameters, server: upstream.name, upstream, listed }
  })
}

/**
 * A result with one text in place of all of its text. Its structured content goes too, since a client may show the
 * model that in place of the text. Images and the like stay.
 */
function withText({ content, structuredContent: _, ...rest }: CallToolResult, text: string): CallToolResult {
  const first = content.find((block) => block.type === 'text')
  const others = content.filter(
    (block) => block.type !== 'text' && !(block.type === 'resource' && 'text' in block.resource),
  )
  return { ...rest, content: [{ ...first, type: 'text', text }, ...others] }
}

/** Lists the servers' tools under a variant, and shows their results under its policies. */
export function toolRoutes(
  upstreams: readonly Upstream[],
  variant: Variant,
  report: (error: unknown) => void,
  onListChanged: () => void,
) {
  const withheld = newWithheldStore()
  const deferred = deferredTools(variant)
  const listed = async () => applyVariant(variant, await fromEach(upstreams, ownTools, report))
  let known: Awaited<ReturnType<typeof listed>> | undefined
  const catalog = async () => (known = await listed())

  const list: Route = async () => {
    const { tools, reader, searchable, policyOf } = await catalog()
    const own = tools.map(({ name, description, parameters, own }) => ({
      ...own.listed,
      name,
      ...(description !== own.description && { description }),
      inputSchema: objectSchema(parameters),
      // It promises structured content, which a policy may take out.
      ...(policyOf(own).kind !== 'full' && { outputSchema: undefined }),
    }))
    const added = (reader ? [reader] : []).map(({ parameters, ...words }) => ({
      ...words,
      inputSchema: parameters,
      annotations: READ_ONLY,
    }))
    return { tools: deferred.list(searchable, [...own, ...added]) }
  }

  const call: Route = async (params, context) => {
    const isCalled = (tool?: { name: string }) => tool !== undefined && tool.name === params.name
    const { tools, reader, searchable, observe, policyOf } =
      known && (known.searchable.some(isCalled) || isRunner(known.searchable, params.name)) ? known : await catalog()
    const args = () => JsonObject.parse(params.arguments ?? {})
    if (isCalled(reader)) {
      const { text, isError } = withheld.fetch(args())
      return textResult(text, isError)
    }
    if (isCalled(searchable.find(isSearchTool))) return deferred.search(searchable, args(), onListChanged)
    if (isRunner(searchable, params.name)) {
      const { name, arguments: inner = {} } = args()
      const given = typeof inner === 'string' ? parseJson(inner) : inner
      if (!tools.some((tool) => tool.name === name))
        return textResult(`There is no tool named ${JSON.stringify(name ?? '')}. Search for one first.`, true)
      if (!isJsonObject(given)) return textResult('arguments must be one JSON object.', true)
      return call({ ...params, name, arguments: given }, context)
    }
    const refusal = deferred.refusalOf(searchable, params.name)
    if (refusal) return refusal
    const own = tools.find(isCalled)?.own
    if (!own) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${String(params.name)}.`)

    const toolDefinition = { name: own.name, inputSchema: objectSchema(own.parameters) }
    const result = await forward(own.upstream, params, context, { toolDefinition })
    if (policyOf(own).kind === 'full' || !isCallToolResult(result)) return result
    const whole = textOf(toolResult(result).content)
    const text = withheld.keep(observe(own, whole, result.isError))
    return text === whole ? result : withText(result, text)
  }

  return { catalog, forgetCatalog: () => void (known = undefined), routes: { 'tools/list': list, 'tools/call': call } }
}
