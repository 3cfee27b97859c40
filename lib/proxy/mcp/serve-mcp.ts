import {
  CLIENT_CAPABILITIES_META_KEY,
  type JSONRPCMessage,
  ProtocolErrorCode,
  type Server,
  specTypeSchemas,
  type Transport,
} from '@modelcontextprotocol/server'
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'
import { messageOf } from '../../base/input-error'
import { at } from '../../base/json-path'
import type { Variant } from '../../scenario/variant'
import { MAX_MESSAGE_MEGABYTES } from '../../tools/mcp/server-log'
import { NO_TIMEOUT } from '../../tools/mcp/call-tool'
import type { Downstream } from './connect-upstream'
import { joinServers, TOOLS_CHANGED } from './proxy-server'
import { Fields, type Upstream } from './upstream'

interface McpProxy {
  variant: Variant
  version: string
  /** Starts the servers. The signal aborts when the proxy ends. */
  connect: (downstream: Downstream, signal: AbortSignal) => Promise<Upstream>[]
  /** Is given the tools before the client is answered, and may refuse them by throwing. */
  onReady: (catalog: { tools: unknown[]; strays: string[] }) => void
  report: (problem: unknown) => void
}

const Addresses = z.array(z.string()).catch([])

function capabilitiesIn(first: JSONRPCMessage | undefined) {
  const given = at(first, 'params', 'capabilities') ?? at(first, 'params', '_meta', CLIENT_CAPABILITIES_META_KEY)
  const parsed = specTypeSchemas.ClientCapabilities['~standard'].validate(given)
  return parsed.issues ? {} : parsed.value
}

/**
 * Serves MCP servers as one until standard input ends. They are started at the client's first message, since what a
 * server offers depends on what the client can do. With no client they are started all the same, as a check.
 */
export async function serveMcp({ variant, version, connect, onReady, report }: McpProxy): Promise<void> {
  const wire = new StdioServerTransport(undefined, undefined, { maxBufferSize: MAX_MESSAGE_MEGABYTES * 2 ** 20 })
  const early: JSONRPCMessage[] = []
  const ended = new Promise<void>((onclose) => Object.assign(wire, { onclose, onerror: report }))
  const spoke = new Promise((resolve) =>
    Object.assign(wire, { onmessage: (message: JSONRPCMessage) => resolve(early.push(message)) }),
  )
  await wire.start()
  if (!process.stdin.isTTY) await Promise.race([spoke, ended])

  let open: (server: Server) => void
  const opened = new Promise<Server>((resolve) => (open = resolve))
  let ask: () => void
  const asked = new Promise<void>((resolve) => (ask = resolve))
  const notify: Downstream['notify'] = (notification) =>
    void opened.then((server) => server.notification(notification)).catch(() => {})
  let joined: ReturnType<typeof joinServers> | undefined
  const downstream: Downstream = {
    capabilities: capabilitiesIn(early[0]),
    async request(method, params, signal) {
      ask()
      return (await opened).request({ method, params }, Fields, { signal, timeout: NO_TIMEOUT })
    },
    notify(notification) {
      if (notification.method === TOOLS_CHANGED) joined?.forgetCatalog()
      notify(notification)
    },
    report,
  }
  const refuse = async (message: JSONRPCMessage | undefined, code: number, text: string) => {
    if (message && 'method' in message && 'id' in message)
      await wire.send({ jsonrpc: '2.0', id: message.id, error: { code, message: text } }).catch(() => {})
  }

  const stop = new AbortController()
  if (early.length > 0) void ended.then(() => stop.abort(new Error('the client left')))
  let connecting: Promise<Upstream>[] = []
  try {
    connecting = connect(downstream, stop.signal)
    const upstreams = await Promise.all(connecting)
    joined = joinServers(upstreams, variant, report, notify)
    const { newServer, catalog, subscribe } = joined
    const ready = catalog().then(onReady)
    // A server may list its tools only once the client has answered it.
    await Promise.race(early.length > 0 ? [ready, asked] : [ready])

    let modern: Server | undefined
    const front: Transport = { start: async () => {}, send: (message) => wire.send(message), close: () => wire.close() }
    serveStdio(
      ({ era }) => {
        const server = newServer(version)
        server.fallbackNotificationHandler = async (notification) =>
          void (await Promise.allSettled(upstreams.map(async (upstream) => upstream.notify?.(notification))))
        if (era === 'legacy') server.oninitialized = () => open(server)
        else modern = server
        return server
      },
      { transport: front, onerror: report },
    )
    const onmessage = (message: JSONRPCMessage) => {
      const method = 'method' in message ? message.method : undefined
      // An earlier server may send requests, which only the earlier protocol carries. The client then falls back to it.
      if (method === 'server/discover' && !upstreams.every(({ isModern }) => isModern))
        return void refuse(message, ProtocolErrorCode.MethodNotFound, 'Method not found')
      if (modern && method !== 'server/discover' && method !== 'initialize') open(modern)
      if (method === 'subscriptions/listen')
        for (const uri of Addresses.parse(at(message, 'params', 'notifications', 'resourceSubscriptions')))
          subscribe(uri).catch(report)
      front.onmessage?.(message)
    }
    Object.assign(wire, { onmessage })
    early.splice(0).forEach(onmessage)
    await Promise.all([ready, ended])
    front.onclose?.()
  } catch (error) {
    if (stop.signal.aborted) return
    for (const message of early) await refuse(message, ProtocolErrorCode.InternalError, messageOf(error))
    throw error
  } finally {
    stop.abort(new Error('the proxy ended'))
    await Promise.allSettled([wire.close(), ...connecting.map(async (upstream) => (await upstream).close?.())])
  }
}
