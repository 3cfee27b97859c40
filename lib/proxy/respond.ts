import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import type { Reply } from './send'

/** The proxy's own error, with the message where all three vendors' SDKs look for it. */
export function errorReply(status: number, message: string): Reply {
  const error = { type: 'turnscope_proxy_error', code: status, message: `Turnscope's proxy: ${message}` }
  return {
    status,
    headers: [['content-type', 'application/json']],
    body: [Buffer.from(JSON.stringify({ type: 'error', error }))],
  }
}

/** Writes each piece as it comes. A reply that breaks off breaks the client's connection too, so it is not taken for whole. */
export async function respond(response: ServerResponse, reply: Reply, signal: AbortSignal): Promise<void> {
  // The headers leave with the first piece if that is already here, and otherwise without waiting for it.
  const flushing = setImmediate(() => response.flushHeaders())
  try {
    response.sendDate = false
    response.writeHead(reply.status, reply.statusText, reply.headers.flat())
    for await (const chunk of reply.body) {
      clearImmediate(flushing)
      if (!response.write(chunk)) await once(response, 'drain', { signal })
    }
    response.end()
  } catch {
    response.socket?.destroySoon()
  } finally {
    clearImmediate(flushing)
  }
}
