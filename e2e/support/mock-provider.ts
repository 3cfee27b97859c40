import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { frameReply, modelList } from './mock-wires'

export interface MockRequest {
  path: string
  headers: IncomingHttpHeaders
  body: any
}

export interface MockReply {
  text?: string
  reasoning?: string
  /** A string in `args` is sent as it is, so it may be broken JSON. */
  calls?: { name: string; args: object | string; id?: string }[]
  /** Default: 100 in and 20 out. `null` reports none, where the wire allows that. */
  usage?: { inputTokens: number; outputTokens: number; cacheReadTokens?: number } | null
  /** `none` ends the stream with no finish at all. */
  finish?: 'stop' | 'length' | 'refusal' | 'none'
  status?: number
  /** Sent instead of a framed reply: a string as it is, anything else as JSON. */
  body?: unknown
  headers?: Record<string, string>
  /** The reasoning and text are streamed, and the rest waits for this. */
  hold?: Promise<unknown>
}

export type Respond = (request: MockRequest, index: number) => MockReply | Promise<MockReply>

export const sse = (events: object[]) =>
  events.map((event) => `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('')

/**
 * A synthetic provider on loopback that speaks whichever wire the path asks for. Model calls go to `respond` and are
 * kept in `requests`. Requests for the model list go to `list` and are kept in `listRequests`.
 */
export async function startMockProvider(
  respond: Respond,
  list: Respond = ({ headers }) => ({ body: modelList(headers, ['mock-large', 'mock-small']) }),
) {
  const requests: MockRequest[] = []
  const listRequests: MockRequest[] = []
  const server = createServer((incoming, response) => {
    const answer = async () => {
      const sent = await text(incoming)
      const request = { path: incoming.url!, headers: incoming.headers, body: sent ? JSON.parse(sent) : undefined }
      const [log, handler] = incoming.method === 'GET' ? [listRequests, list] : [requests, respond]
      const index = log.push(request) - 1
      const reply = await handler(request, index)
      const { status = 200, headers } = reply
      const body = reply.body ?? (status === 200 ? undefined : { error: { message: `Synthetic error ${status}.` } })
      const streamed = status === 200 && (body === undefined || typeof body === 'string')
      response.writeHead(status, { 'content-type': streamed ? 'text/event-stream' : 'application/json', ...headers })
      if (body !== undefined) return response.end(typeof body === 'string' ? body : JSON.stringify(body))
      const [start, rest] = frameReply(request, reply, index)
      response.write(sse(start))
      await reply.hold
      response.end(sse(rest) + (request.path.endsWith('/completions') && rest.length ? 'data: [DONE]\n\n' : ''))
    }
    answer().catch((error) => response.destroy(error))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    listRequests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
}

export type MockProvider = Awaited<ReturnType<typeof startMockProvider>>
