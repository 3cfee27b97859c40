import { type CallToolResult, isCallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { textOf } from '../../base/content'
import { JsonObject } from '../../base/content-schema'
import type { Variant } from '../../scenario/variant'
import { toolResult } from '../../tools/mcp/result'
import { applyVariant } from '../../variants/apply-variant'
import { newWithheldStore } from '../../variants/withheld-store'
import { forward, type Route } from './route'
import { fromEach, listAll, type Upstream } from './upstream'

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
export function toolRoutes(upstreams: readonly Upstream[], variant: Variant, report: (error: unknown) => void) {
  const withheld = newWithheldStore()
  const listed = async () => applyVariant(variant, await fromEach(upstreams, ownTools, report))
  let known: Awaited<ReturnType<typeof listed>> | undefined
  const catalog = async () => (known = await listed())

  const list: Route = async () => {
    const { tools, reader, policyOf } = await catalog()
    const own = tools.map(({ name, description, parameters, own }) => ({
      ...own.listed,
      name,
      ...(description !== own.description && { description }),
      inputSchema: objectSchema(parameters),
      // It promises structured content, which a policy may take out.
      ...(policyOf(own).kind !== 'full' && { outputSchema: undefined }),
    }))
    if (!reader) return { tools: own }
    const { parameters, ...words } = reader
    const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false }
    return { tools: [...own, { ...words, inputSchema: parameters, annotations }] }
  }

  const call: Route = async (params, context) => {
    const isCalled = (tool?: { name: string }) => tool !== undefined && tool.name === params.name
    const { tools, reader, observe, policyOf } =
      known && [...known.tools, known.reader].some(isCalled) ? known : await catalog()
    if (isCalled(reader)) {
      const { text, isError } = withheld.fetch(JsonObject.parse(params.arguments ?? {}))
      return { content: [{ type: 'text', text }], ...(isError && { isError }) }
    }
    const own = tools.find(isCalled)?.own
    if (!own) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${String(params.name)}.`)

    const toolDefinition = { name: own.name, inputSchema: objectSchema(own.parameters) }
    const result = await forward(own.upstream, params, context, { toolDefinition })
    if (policyOf(own).kind === 'full' || !isCallToolResult(result)) return result
    const whole = textOf(toolResult(result).content)
    const text = withheld.keep(observe(own, whole, result.isError))
    return text === whole ? result : withText(result, text)
  }

  return { catalog, routes: { 'tools/list': list, 'tools/call': call } }
}
