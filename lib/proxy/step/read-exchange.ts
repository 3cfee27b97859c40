import type { Message, Reply as ModelReply } from '../../import/conversation'
import { parsed } from '../../import/json'
import { joinReplies, readResponse } from '../../import/messages/exchange'
import { readMessages } from '../../import/messages/messages'
import { decodeBody } from '../encoding'
import type { ModelRequest, Reply } from '../send'
import { historyOf } from '../wires/history'
import { isCatalogItem } from '../wires/responses'

/** A request's messages, with each result under its tool's name. */
export function messagesOf({ wire, json }: ModelRequest): Message[] {
  const { items, observations } = historyOf(wire, json() ?? {})
  const results = observations.values()
  return joinReplies(readMessages(items.filter((item) => !isCatalogItem(item)))).map((message) =>
    message.role === 'tool' ? { ...message, name: results.next().value?.name ?? message.name } : message,
  )
}

/** What the model said in a reply of these bytes, or the provider's error. */
export function modelReplyOf({ status, headers }: Reply, chunks: Buffer[]): ModelReply {
  const text = decodeBody(headers, Buffer.concat(chunks))?.toString() ?? ''
  let reply: ModelReply = { role: 'model', parts: [] }
  try {
    reply = readResponse(parsed(text) ?? text).reply
  } catch {
    // The recorder reports a reply that cannot be read, and the client still gets it.
  }
  return status < 400 ? reply : { ...reply, error: `HTTP ${status}${reply.error ? `: ${reply.error}` : ''}` }
}
