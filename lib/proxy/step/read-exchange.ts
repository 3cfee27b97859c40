import type { Message, Reply as ModelReply } from '../../import/conversation'
import { parsed } from '../../import/json'
import { requestOf } from '../../import/live/request-of'
import { readResponse } from '../../import/messages/exchange'
import { bodyText } from '../encoding'
import type { ModelRequest, Reply } from '../send'
import { historyOf } from '../wires/history'

/** A request's messages, with each result under its tool's name. */
export function messagesOf({ wire, json }: ModelRequest): Message[] {
  const body = json() ?? {}
  const results = historyOf(wire, body).observations.values()
  return requestOf(body).messages.map((message) =>
    message.role === 'tool' ? { ...message, name: results.next().value?.name ?? message.name } : message,
  )
}

/** What the model said in a reply of these bytes, or the provider's error. */
export function modelReplyOf({ status, headers }: Reply, chunks: Buffer[]): ModelReply {
  const text = bodyText(headers, chunks)
  let reply: ModelReply = { role: 'model', parts: [] }
  try {
    reply = readResponse(parsed(text) ?? text).reply
  } catch {
    // The recorder reports a reply that cannot be read, and the client still gets it.
  }
  return status < 400 ? reply : { ...reply, error: `HTTP ${status}${reply.error ? `: ${reply.error}` : ''}` }
}
