import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { constants, createGzip } from 'node:zlib'
import { readContext, wireOf, type MockContext, type MockItem, type MockWire } from './mock-requests'
import { modelList, writeReply } from './mock-wires'

export interface MockUsage {
  /** Includes those read from the cache. */
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
}

export interface MockRequest extends MockContext {
  path: string
  headers: IncomingHttpHeaders
  body: any
  /** The body as it arrived. */
  raw: string
  wire: MockWire
  streamed: boolean
  /** What the reply reported, once there is one. An error reports none. */
  usage?: MockUsage | null
  /** Settles when the connection is done with: true if the client hung up before the reply's end. */
  abandoned: Promise<boolean>
}

export interface MockReply {
  text?: string
  /** Signed, on the wires that sign it. */
  reasoning?: string
  /** A string in `args` is sent as it is, so it may be broken JSON. `custom` is the Responses call that takes free text. */
  calls?: { name: string; args: object | string; id?: string; custom?: boolean; namespace?: string }[]
  /** Default: 100 in and 20 out. `null` reports none, where the wire allows that. */
  usage?: MockUsage | null
  /** `none` ends the stream with no finish at all. */
  finish?: 'stop' | 'length' | 'refusal' | 'none'
  status?: number
  /** Sent instead of a framed reply: a string as it is, anything else as JSON. */
  body?: unknown
  headers?: Record<string, string>
  gzip?: boolean
  /** The reasoning and text are streamed, and the rest waits for this. */
  hold?: Promise<unknown>
}

export type Respond = (request: MockRequest, index: number) => MockReply | Promise<MockReply>

export const sse = (events: object[]) =>
  events.map((event) => `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('')

/**
 * Gives a conversation's first request the first reply, and one more for each run of results since. It keeps no state,
 * so it serves parallel conversations and retries. Usage follows the request's size, so that no two calls bill alike.
 */
export const script =
  (...replies: MockReply[]): Respond =>
  ({ items, raw }, index) => {
    const rounds = items.filter(({ kind }, at) => kind === 'result' && items[at - 1]?.kind !== 'result').length
    const usage = { inputTokens: 50 + (raw.length >> 2), outputTokens: 10 + index, cacheReadTokens: rounds && 32 }
    return { usage, ...(replies[rounds] ?? replies.at(-1)) }
  }

function openReply(response: ServerResponse, { status = 200, headers, gzip }: MockReply, streamed: boolean) {
  response.writeHead(status, {
    'content-type': streamed ? 'text/event-stream' : 'application/json',
    ...(gzip && { 'content-encoding': 'gzip' }),
    ...headers,
  })
  if (!gzip) return response
  const packed = createGzip({ flush: constants.Z_SYNC_FLUSH })
  packed.pipe(response)
  return packed
}

/**
 * A synthetic provider on loopback that speaks whichever wire the path asks for, streamed or not. Model calls go to
 * `respond` and are kept in `requests`. Token counts are kept in `countRequests`. Whatever is not a POST goes to
 * `list`, by default the model list, and is kept in `listRequests`.
 */
export async function startMockProvider(
  respond: Respond,
  list: Respond = ({ headers }) => ({ body: modelList(headers, ['mock-large', 'mock-small']) }),
) {
  const requests: MockRequest[] = []
  const listRequests: MockRequest[] = []
  const countRequests: MockRequest[] = []
  const count: Respond = () => ({ body: { input_tokens: 100, totalTokens: 100 } })
  const conversations = new Map<string, MockItem[]>()
  const server = createServer((incoming, response) => {
    const answer = async () => {
      const path = incoming.url!
      const raw = await text(incoming)
      const sent = raw ? JSON.parse(raw) : undefined
      const request: MockRequest = {
        path,
        headers: incoming.headers,
        body: sent,
        raw,
        wire: wireOf(path),
        streamed: sent?.stream === true || path.includes(':stream'),
        abandoned: new Promise((resolve) => response.on('close', () => resolve(!response.writableFinished))),
        ...readContext(sent, conversations.get(sent?.previous_response_id)),
      }
      const post = /count_?tokens|input_tokens/i.test(path) ? ([countRequests, count] as const) : undefined
      const [log, handler] = incoming.method === 'POST' ? (post ?? [requests, respond]) : [listRequests, list]
      const index = log.push(request) - 1
      const reply = await handler(request, index)
      const { status = 200 } = reply
      const body = reply.body ?? (status === 200 ? undefined : { error: { message: `Synthetic error ${status}.` } })
      const out = openReply(
        response,
        reply,
        status === 200 && (body === undefined ? request.streamed : typeof body === 'string'),
      )
      if (body !== undefined) return out.end(typeof body === 'string' ? body : JSON.stringify(body))
      const { id, usage, start, rest, whole } = writeReply(request, reply, index)
      request.usage = usage
      conversations.set(id, readContext({ input: whole.output }, request.items).items)
      if (request.streamed) out.write(sse(start))
      await reply.hold
      if (!request.streamed) return out.end(JSON.stringify(whole))
      out.end(sse(rest) + (request.wire === 'chat' && rest.length ? 'data: [DONE]\n\n' : ''))
    }
    answer().catch((error) => response.destroy(error))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const sum = (key: keyof MockUsage) => requests.reduce((total, { usage }) => total + (usage?.[key] ?? 0), 0)
  return {
    origin,
    url: `${origin}/v1`,
    /** Points the three vendors' SDKs here, with made-up keys. */
    env: {
      OPENAI_BASE_URL: `${origin}/v1`,
      ANTHROPIC_BASE_URL: origin,
      GOOGLE_GEMINI_BASE_URL: origin,
      OPENAI_API_KEY: 'made-up-openai-key',
      ANTHROPIC_API_KEY: 'made-up-anthropic-key',
      GEMINI_API_KEY: 'made-up-gemini-key',
    },
    requests,
    listRequests,
    countRequests,
    /** The calls that reported usage, and what they add up to. */
    totals: () => ({
      modelCalls: requests.filter(({ usage }) => usage).length,
      inputTokens: sum('inputTokens'),
      outputTokens: sum('outputTokens'),
      cacheReadTokens: sum('cacheReadTokens'),
    }),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
}

export type MockProvider = Awaited<ReturnType<typeof startMockProvider>>
