import { AsyncLocalStorage } from 'node:async_hooks'
import {
  type Client,
  type ClientCapabilities,
  type CreateMessageRequestParams,
  type ElicitRequestParams,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/client'
import { z } from 'zod'
import { JsonObject } from '../../base/content-schema'
import { textOf } from '../../base/content'
import type { Elicitation, Sampling } from '../../trace/server-message'
import type { CallClient } from '../tool'
import { logText } from './log-message'
import { partsOf } from './result'

export const CLIENT_CAPABILITIES: ClientCapabilities = { elicitation: { form: {}, url: {} }, sampling: {} }

/** The protocol's code for a request that the person refused. */
const REFUSED = -1
const STOP_REASONS = { stop: 'endTurn', length: 'maxTokens', refusal: 'refusal' }
const FormValue = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))

export function elicitationOf(params: ElicitRequestParams): Elicitation {
  const { message } = params
  if (params.mode !== 'url') return { kind: 'form', message, parameters: JsonObject.parse(params.requestedSchema) }
  if (!/^https?:\/\//i.test(params.url))
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'The URL must be http or https.')
  return { kind: 'link', message, link: params.url }
}

function samplingOf({ systemPrompt = '', messages, maxTokens, tools }: CreateMessageRequestParams): Sampling {
  const refuse = (why: string): never => {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, why)
  }
  const noTools = () => refuse('This client does not offer sampling with tools.')
  if (tools?.length) noTools()
  if (!messages.some(({ role }) => role === 'user')) refuse('Sampling needs a message from the user.')
  if (maxTokens < 1) refuse('maxTokens must be at least 1.')
  const contentOf = ({ content }: (typeof messages)[number]) =>
    [content]
      .flat()
      .flatMap((block) => (block.type === 'tool_use' || block.type === 'tool_result' ? noTools() : partsOf(block)))
  const given = messages.map((message) => ({ role: message.role, content: contentOf(message) }))
  return { kind: 'sampling', system: systemPrompt, messages: given, maxTokens }
}

interface OpenCall {
  client: CallClient | undefined
  /** How many of the server's requests it is answering. */
  asked: number
}

/** The call in whose response, or on whose response stream, a message came. */
const sender = new AsyncLocalStorage<OpenCall>()

/**
 * Hands what a server asks and logs to the call that it belongs to. Gives the function that a call is made inside.
 * The protocol does not always say which call that is: a request then goes to the latest that is not waiting for an answer.
 */
export function routeToCalls(client: Client) {
  const open = new Set<OpenCall>()
  const known = () => {
    const call = sender.getStore()
    return call && open.has(call) ? call : open.size === 1 ? [...open][0] : undefined
  }

  async function answer<Answer>(ask: (client: CallClient) => Promise<Answer>): Promise<Answer | undefined> {
    const call = known() ?? [...open].findLast(({ asked }) => asked === 0) ?? [...open].at(-1)
    if (!call?.client) return undefined
    call.asked++
    return ask(call.client).finally(() => call.asked--)
  }

  client.setRequestHandler('elicitation/create', async ({ params }, { mcpReq }) => {
    const request = elicitationOf(params)
    const { action = 'decline', value } = (await answer((call) => call.elicit(request, mcpReq.signal))) ?? {}
    return { action, ...(value && { content: FormValue.parse(value) }) }
  })
  client.setRequestHandler('sampling/createMessage', async ({ params }, { mcpReq }) => {
    const request = samplingOf(params)
    const reply = await answer((call) => call.sample(request, mcpReq.signal))
    if (!reply) throw new ProtocolError(REFUSED, 'The user did not allow this sampling request.')
    const content = { type: 'text' as const, text: textOf(reply.parts) }
    return { role: 'assistant', model: reply.model, content, stopReason: STOP_REASONS[reply.finish] }
  })
  client.setNotificationHandler('notifications/message', ({ params }) =>
    known()?.client?.notify({ kind: 'log', level: params.level, message: logText(params) }),
  )

  return async <Result>(callClient: CallClient | undefined, make: () => Promise<Result>): Promise<Result> => {
    const call = { client: callClient, asked: 0 }
    open.add(call)
    return sender.run(call, make).finally(() => open.delete(call))
  }
}
