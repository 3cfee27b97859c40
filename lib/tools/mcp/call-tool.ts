import {
  type Client,
  LOG_LEVEL_META_KEY,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client'
import type { JsonObject } from '../../base/content'
import { errorResult, type ToolContext, type ToolResult } from '../tool'
import { elicitationOf } from './call-clients'
import { outputMisfit, toolResult } from './result'
import type { ServerLog } from './server-log'
import type { ListedTool } from './status'

export type CallOptions = Pick<ToolContext, 'signal' | 'client'>

/** The longest that a timer holds. Calls end by their signal. */
export const NO_TIMEOUT = 2 ** 31 - 1
/** Replaces the client's own error text, which is a page of JSON that the model would pay for on every later call. */
const MALFORMED =
  'The server\'s reply is not a valid MCP tool result. Its "content" must be a list of blocks such as {"type": "text", "text": "…"}.'

/** The client reports each round of requests as progress, which the server did not send. */
const OWN_PROGRESS = 'Fulfilling input required by '

/** A server may end a call by asking for links to be opened first. Whether to call again is then the model's choice. */
async function askToOpen({ message, elicitations }: UrlElicitationRequiredError, { client, signal }: CallOptions) {
  for (const params of elicitations) {
    const answer =
      /^https?:\/\//i.test(params.url) && (await client?.elicit(elicitationOf({ ...params, mode: 'url' }), signal))
    if (!answer || answer.action !== 'accept')
      return errorResult('link_required', `${message} The user did not open the server's link.`)
  }
  return errorResult(
    'link_required',
    `${message} The user opened the server's link. Call again once they are done there.`,
  )
}

/** An error that the server answers with is a result. Any other failure is thrown. */
export async function callTool(
  client: Client,
  log: ServerLog,
  tool: ListedTool,
  args: JsonObject,
  options: CallOptions,
): Promise<ToolResult> {
  const { signal } = options
  // Given the output schema, the client would check the result by stricter rules than arguments are checked by.
  const toolDefinition = { name: tool.name, inputSchema: { ...tool.inputSchema, type: 'object' as const } }
  const level = client.getProtocolEra() === 'modern' && { _meta: { [LOG_LEVEL_META_KEY]: 'debug' } }
  try {
    const reply = await client.callTool(
      { name: tool.name, arguments: args, ...level },
      {
        signal,
        timeout: NO_TIMEOUT,
        toolDefinition,
        onprogress: ({ progress, total, message }) =>
          !message?.startsWith(OWN_PROGRESS) && options.client?.notify({ kind: 'progress', progress, total, message }),
      },
    )
    const result = toolResult(reply)
    const misfit = outputMisfit(tool, reply, log)
    return misfit ? errorResult('protocol_error', misfit) : result
  } catch (error) {
    signal.throwIfAborted()
    if (error instanceof UrlElicitationRequiredError) return askToOpen(error, options)
    if (error instanceof ProtocolError) return errorResult('protocol_error', `${error.message} (code ${error.code})`)
    if (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult)
      return errorResult('protocol_error', error.message.includes('\n') ? MALFORMED : error.message)
    throw error
  }
}
