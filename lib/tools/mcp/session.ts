import { setTimeout as delay } from 'node:timers/promises'
import {
  Client,
  type ClientOptions,
  ProtocolError,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/client'
import { formatMs } from '../../base/format'
import { InputError, reasonOf } from '../../base/input-error'
import type { JsonObject } from '../../base/content'
import type { McpServer, UrlServer } from '../../scenario/tool'
import type { ToolResult } from '../tool'
import { type CallOptions, callTool } from './call-tool'
import { CLIENT_CAPABILITIES, routeToCalls } from './call-clients'
import { httpReason } from './http-reason'
import { listTools } from './list-tools'
import type { ListedTool } from './status'
import { loggedTransport } from './logged-transport'
import { serverFetch } from './server-fetch'
import { ServerFault } from './server-fault'
import type { ServerLog } from './server-log'
import type { SignIn } from './sign-in'
import { StdioTransport } from './stdio-transport'

export interface SessionOptions {
  /** With its secrets filled in. */
  server: McpServer
  signIn: SignIn | undefined
  log: ServerLog
  cwd: string
  version: string
  connectMs: number
  /** If given, the only origins that are called beside the server's own. */
  origins?: string[]
  /** Aborts an attempt to connect. */
  signal: AbortSignal
  onListChanged: () => void
  /** For a proxy, which answers the server in its own client's name. */
  relay?: { options: ClientOptions; prepare(client: Client): void }
}

export type Use<Result> = (client: Client, options: RequestOptions) => Promise<Result>

/** `auto` offers the current revision and falls back; `current` waits as long as that takes; `sse` is 2024's transport. */
type Handshake = 'auto' | 'current' | 'earlier' | 'sse'

/** Some programs never answer a method they do not know. */
const PROBE_MS = 3000

const httpOptions = (server: UrlServer, signIn: SignIn | undefined, origins?: string[]) => ({
  authProvider: signIn?.provider,
  fetch: serverFetch(server, origins),
})
const statusOf = (error: unknown) => (error instanceof SdkHttpError ? error.status : undefined)
const isTimeout = (error: unknown) => error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout

const isRefusal = (error: unknown): error is Error =>
  error instanceof ProtocolError || (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult)

function transportFor({ server, signIn, cwd, log, origins }: SessionOptions, handshake: Handshake): Transport {
  if ('command' in server) return new StdioTransport(server, cwd, log)
  const Http = handshake === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport
  return new Http(new URL(server.url), httpOptions(server, signIn, origins))
}

function faultOf(error: unknown, transport: Transport, { connectMs }: SessionOptions): ServerFault {
  const status = statusOf(error)
  if (error instanceof UnauthorizedError || status === 401)
    return new ServerFault('unauthorized', 'it answered HTTP 401', error)
  if (error instanceof InputError) return new ServerFault('other', error.message, error)
  if (transport instanceof StdioTransport && transport.ending)
    return new ServerFault('other', `it ${transport.ending}`, error)
  if (isTimeout(error)) return new ServerFault('other', `it did not answer within ${formatMs(connectMs)}`, error)
  const kind = status === 404 && transport.sessionId ? 'expired' : status && status > 400 ? 'request' : 'other'
  return new ServerFault(kind, httpReason(status, reasonOf(error)), error)
}

/** The protocol says 404 for a forgotten session, but most servers say 400, as they do for other faults. */
const blamesSession = (error: unknown) => statusOf(error) === 400 && /session|not initiali[sz]ed/i.test(reasonOf(error))

async function connect(options: SessionOptions, handshake: Handshake) {
  const { log, connectMs, signal } = options
  signal.throwIfAborted()
  const transport = transportFor(options, handshake)
  const isStdio = transport instanceof StdioTransport
  const client = new Client(
    { name: 'turnscope', version: options.version },
    {
      logger: {},
      capabilities: CLIENT_CAPABILITIES,
      versionNegotiation:
        handshake === 'auto' || handshake === 'current'
          ? {
              mode: 'auto',
              probe: { timeoutMs: isStdio && handshake === 'auto' ? Math.min(PROBE_MS, connectMs) : connectMs },
            }
          : { mode: 'legacy' },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: options.onListChanged } },
      ...options.relay?.options,
    },
  )
  options.relay?.prepare(client)
  const within = options.relay ? undefined : routeToCalls(client)
  const closed = new Promise<void>((onclose) => {
    Object.assign(client, { onclose, onerror: (error: Error) => log.add('note', reasonOf(error)) })
  })
  let isClosed = false
  void closed.then(() => (isClosed = true))

  const underWay = new Set<Promise<unknown>>()
  let isExpired = false

  async function close(): Promise<void> {
    // The other requests have yet to hear that the session is gone, and only then can they be sent again.
    if (isExpired) return void Promise.allSettled(underWay).then(() => transport.close())
    if (transport instanceof StreamableHTTPClientTransport && !isClosed)
      await Promise.race([transport.terminateSession().catch(() => {}), delay(1000, null, { ref: false })])
    await transport.close()
  }

  // The client's timeout covers requests, but not a notification or an event stream that is left hanging.
  const attempt = new AbortController()
  const deadline = async () => {
    await delay(connectMs + PROBE_MS, null, { signal: AbortSignal.any([signal, attempt.signal]) })
    throw new SdkError(SdkErrorCode.RequestTimeout, 'Timed out')
  }
  try {
    // The client knows a stdio transport by these two fields.
    const logged = Object.assign(loggedTransport(transport, log), isStdio && { pid: null, stderr: null })
    await Promise.race([client.connect(logged, { timeout: connectMs }), deadline()])
  } catch (error) {
    await transport.close()
    signal.throwIfAborted()
    throw faultOf(error, transport, options)
  } finally {
    attempt.abort()
  }

  /** A 400 counts as an expired session only if a ping is refused too, since the request is then sent again. */
  async function requestFault(error: unknown): Promise<ServerFault> {
    const fault = faultOf(error, transport, options)
    const isGone =
      transport.sessionId &&
      blamesSession(error) &&
      (await client.ping({ timeout: PROBE_MS }).then(() => false, blamesSession))
    return isGone ? new ServerFault('expired', fault.message, error) : fault
  }

  /** Rejects with a `ServerFault`. */
  function track<Result>(request: Promise<Result>): Promise<Result> {
    const tracked = request.catch(async (error: unknown) => {
      const fault = await requestFault(error)
      isExpired ||= fault.kind === 'expired'
      throw fault
    })
    underWay.add(tracked)
    return tracked.finally(() => underWay.delete(tracked))
  }

  // A server may log nothing until it is given a level. The current revision has one on each request.
  if (within && client.getServerCapabilities()?.logging && client.getProtocolEra() !== 'modern')
    await client
      .request({ method: 'logging/setLevel', params: { level: 'debug' } }, { timeout: PROBE_MS })
      .catch(() => {})

  const info = client.getServerVersion()
  return {
    about: {
      server: info ? { name: log.clean(info.name), version: log.clean(info.version) } : null,
      protocol: client.getNegotiatedProtocolVersion() ?? null,
      transport: isStdio ? ('stdio' as const) : handshake === 'sse' ? handshake : ('http' as const),
      instructions: log.clean(client.getInstructions() ?? '') || null,
    },
    /** Settles with the reason when the connection ends. */
    ended: closed.then(() => faultOf(new Error('the connection closed'), transport, options)),
    list: () => track(listTools(client, log, { timeout: connectMs })),
    call: (tool: ListedTool, args: JsonObject, given: CallOptions): Promise<ToolResult> => {
      const make = () => callTool(client, log, tool, args, given)
      return track(within ? within(given.client, make) : make())
    },
    /** For any other request. What the server refuses, or answers in the wrong shape, leaves the session good. */
    use: <Result>(work: Use<Result>): Promise<Result> =>
      track(work(client, { timeout: connectMs })).catch((fault: ServerFault) => {
        throw isRefusal(fault.cause) ? new ServerFault('request', fault.cause.message, fault.cause) : fault
      }),
    close,
    client,
  }
}

export type Session = Awaited<ReturnType<typeof connect>>

function nextHandshake({ cause, kind }: ServerFault, server: McpServer): Handshake | undefined {
  if (kind === 'unauthorized' || cause instanceof InputError || isTimeout(cause)) return undefined
  if (cause instanceof UnsupportedProtocolVersionError) return 'current'
  // Some servers crash on a first message that they do not know.
  if ('command' in server || (statusOf(cause) ?? 0) >= 500) return 'earlier'
  return [400, 404, 405].includes(statusOf(cause) ?? 0) ? 'sse' : undefined
}

/** One live connection. It is over once `ended` settles. */
export async function openSession(options: SessionOptions): Promise<Session> {
  try {
    return await connect(options, 'auto')
  } catch (first) {
    const next = first instanceof ServerFault ? nextHandshake(first, options.server) : undefined
    if (!next) throw first
    return connect(options, next).catch((second: unknown) => {
      throw next === 'sse' ? first : second
    })
  }
}

export const exchangeCode = (
  server: UrlServer,
  signIn: SignIn,
  query: URLSearchParams,
  origins?: string[],
): Promise<void> =>
  new StreamableHTTPClientTransport(new URL(server.url), httpOptions(server, signIn, origins)).finishAuth(query)
