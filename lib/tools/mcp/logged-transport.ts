import { AsyncLocalStorage } from 'node:async_hooks'
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client'
import type { ServerLog } from './server-log'

/**
 * Logs both directions, and closes when a call's stream ends unanswered, for which the client would wait for ever. A response
 * is delivered in the async context of its request, so that what it asks for reaches the right call.
 */
export function loggedTransport(inner: Transport, log: ServerLog): Transport {
  const waiting = new Map<unknown, { method: string; resume: ReturnType<typeof AsyncLocalStorage.snapshot> }>()

  function record(kind: 'sent' | 'received', message: JSONRPCMessage): void {
    const method = 'method' in message ? message.method : waiting.get(message.id)?.method
    log.add(kind, JSON.stringify(message), method)
    if (!('method' in message)) {
      if (kind === 'received') waiting.delete(message.id)
    } else if (kind === 'sent') {
      if ('id' in message) waiting.set(message.id, { method: message.method, resume: AsyncLocalStorage.snapshot() })
      if (method === 'notifications/cancelled') waiting.delete(message.params?.requestId)
    }
  }

  const outer: Transport = {
    hasPerRequestStream: inner.hasPerRequestStream,
    get sessionId() {
      return inner.sessionId
    },
    setProtocolVersion: (version) => inner.setProtocolVersion?.(version),
    start: () => inner.start(),
    close: () => inner.close(),
    send(message, options) {
      record('sent', message)
      const onRequestStreamEnd = () => {
        options?.onRequestStreamEnd?.()
        if ('id' in message && waiting.get(message.id)?.method === 'tools/call') void inner.close()
      }
      return inner.send(message, { ...options, onRequestStreamEnd })
    },
  }
  const handlers: Partial<Transport> = {
    onmessage(message, extra) {
      const request = 'method' in message ? undefined : waiting.get(message.id)
      record('received', message)
      const deliver = () => outer.onmessage?.(message, extra)
      if (request) request.resume(deliver)
      else deliver()
    },
    onerror: (error) => outer.onerror?.(error),
    onclose: () => outer.onclose?.(),
  }
  Object.assign(inner, handlers)
  return outer
}
