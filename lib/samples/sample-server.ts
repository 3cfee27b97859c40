import { Client, type JSONRPCMessage } from '@modelcontextprotocol/client'
import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server'
import { InputError, messageOf } from '../base/input-error'
import { mcpToolOf } from '../tools/config/catalog-file'
import { listTools } from '../tools/mcp/list-tools'
import { toolResult } from '../tools/mcp/result'
import { createServerLog } from '../tools/mcp/server-log'
import { isOpenWorld } from '../tools/mcp/status'
import { errorResult, type Tool } from '../tools/tool'
import { textOf } from '../base/content'
import { JsonObject } from '../base/content-schema'
import type { Scenario } from '../scenario/scenario'
import { DEFAULT_TERMS } from '../scenario/default-terms'
import { builtinTools } from './builtin-tools'

const NAME = 'sample'

function serverOf(scenario: Scenario): McpServer {
  const tools = builtinTools(scenario.data.server.tools)
  // A change made behind the protocol would not be in the run's events, so a fork could not find it.
  const writer = tools.find(({ contract }) => contract.effect !== 'read-only')?.contract.name
  if (writer) throw new InputError(`The sample MCP server has only read-only tools. List ${writer} under "builtins".`)

  const mcp = new McpServer({ name: NAME, version: '1.0.0' })
  mcp.server.registerCapabilities({ tools: {} })
  mcp.server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ contract }) => mcpToolOf(contract)) }))
  mcp.server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { signal } }) => {
    const run = tools.find(({ contract }) => contract.name === params.name)?.run
    const { content, isError } =
      (await run?.(JsonObject.parse(params.arguments ?? {}), { scenario, world: {}, now: Date.now(), signal })) ??
      errorResult('unknown_tool', `There is no tool named ${params.name}.`)
    return { content: [{ type: 'text', text: textOf(content) }], isError }
  })
  return mcp
}

/**
 * Built-in tools as the official MCP client finds them on the official server. The two are linked in memory, so nothing is
 * started. Each result carries, for the person only, the messages that the client has sent since the result before.
 */
export async function sampleServerTools(scenario: Scenario): Promise<Tool[]> {
  const server = serverOf(scenario)
  const [near, far] = InMemoryTransport.createLinkedPair()
  const sent: JSONRPCMessage[] = []
  const send = near.send.bind(near)
  near.send = (message, options) => send(message, options).then(() => void sent.push(message))
  const client = new Client({ name: 'turnscope', version: '1.0.0' })
  await server.connect(far)
  await client.connect(near)
  const listed = await listTools(
    client,
    createServerLog(() => []),
    {},
  )
  if (scenario.data.server.dies) await server.close()

  return listed.map(({ name, description, inputSchema, annotations }) => ({
    contract: {
      ...DEFAULT_TERMS,
      name,
      description,
      parameters: inputSchema,
      effect: 'read-only',
      untrusted: isOpenWorld(annotations),
      source: { kind: 'mcp', name, server: NAME },
    },
    async run(args, { signal }) {
      const toolDefinition = { name, inputSchema: { ...inputSchema, type: 'object' as const } }
      const reply = await client
        .callTool({ name, arguments: args }, { signal, toolDefinition })
        .catch((error: unknown) => {
          throw new Error(`MCP server "${NAME}" gave no result: ${messageOf(error)}`, { cause: error })
        })
      const result = toolResult(reply)
      const value = JSON.parse(JSON.stringify(sent.splice(0)))
      return { ...result, content: [...result.content, { type: 'opaque', label: 'MCP messages sent', value }] }
    },
  }))
}
