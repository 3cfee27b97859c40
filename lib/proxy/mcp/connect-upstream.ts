import {
  type Client,
  type ClientCapabilities,
  LOG_LEVEL_META_KEY,
  type McpSubscription,
  type Notification,
  ProtocolError,
} from '@modelcontextprotocol/client'
import { InputError, reasonOf } from '../../base/input-error'
import type { McpServer } from '../../scenario/tool'
import { filledServer, type Secrets, serverReferences } from '../../tools/config/secret-references'
import { ServerFault } from '../../tools/mcp/server-fault'
import { NO_TIMEOUT } from '../../tools/mcp/call-tool'
import { createServerLog } from '../../tools/mcp/server-log'
import { openSession, type Session } from '../../tools/mcp/session'
import { createSignIn } from '../../tools/mcp/sign-in'
import { Fields, type Upstream } from './upstream'

/** The client in front of the proxy, as a server behind it meets it. */
export interface Downstream {
  capabilities: ClientCapabilities
  request(method: string, params: Fields | undefined, signal: AbortSignal): Promise<Fields>
  notify(notification: Notification): void
  /** Tells the person, on standard error. */
  report: (problem: unknown) => void
}

const CONNECT_MS = 60_000

function relayTo(downstream: Downstream) {
  const changed = (kind: string) => ({
    autoRefresh: false,
    debounceMs: 0,
    onChanged: () => downstream.notify({ method: `notifications/${kind}/list_changed` }),
  })
  const { sampling, elicitation, roots } = downstream.capabilities
  return {
    options: {
      capabilities: { sampling, elicitation, roots },
      listChanged: { tools: changed('tools'), prompts: changed('prompts'), resources: changed('resources') },
    },
    prepare(client: Client) {
      client.fallbackRequestHandler = ({ method, params }, { mcpReq }) =>
        downstream.request(method, params, mcpReq.signal)
      client.fallbackNotificationHandler = async (notification) => downstream.notify(notification)
    },
  }
}

/** Connects to a server in the client's name. One that has stopped is started again for the next request. */
export async function connectUpstream(
  [name, given]: [string, McpServer],
  { secrets, version, signal }: { secrets: Secrets; version: string; signal: AbortSignal },
  downstream: Downstream,
): Promise<Upstream> {
  const server = filledServer(given, secrets)
  const values = serverReferences(given).map((reference) => secrets(reference) ?? '')
  const log = { ...createServerLog(() => values), addStderr: (text: string) => void process.stderr.write(text) }
  const oauth = 'url' in server && server.oauth?.grant === 'client-credentials' ? server.oauth : undefined
  const signIn = oauth && createSignIn(oauth, undefined, (token) => values.push(token))
  const failure = (what: string, error: unknown) => {
    const hint = error instanceof ServerFault && error.kind === 'unauthorized' ? ' Give it a key with --header.' : ''
    const reason = log.clean(error instanceof ServerFault ? error.message : reasonOf(error)).replace(/\.$/, '')
    return new InputError(`MCP server "${name}" ${what}: ${reason}.${hint}`)
  }
  const subscriptions = new Map<string, McpSubscription>()
  /** The client's subscriptions and log level, which a new session is told again. */
  const standing = new Map<string, [method: string, params: Fields]>()
  let live: Promise<Session> | undefined
  let level: unknown

  function open(): Promise<Session> {
    const settings = { server, signIn, log, signal, version, cwd: process.cwd(), connectMs: CONNECT_MS }
    const opening = openSession({ ...settings, onListChanged() {}, relay: relayTo(downstream) }).then(
      async (session) => {
        void session.ended.then((fault) => {
          if (live !== opening) return
          live = undefined
          downstream.report(failure('stopped', fault))
        })
        for (const request of standing.values())
          await session
            .use((client) => ask(client, ...request))
            .catch((fault) => downstream.report(failure('failed', fault)))
        return session
      },
      (error: unknown) => {
        live = undefined
        throw failure('could not connect', error)
      },
    )
    return opening
  }

  async function close(): Promise<void> {
    const closing = live
    live = undefined
    await closing?.then((session) => session.close()).catch(() => {})
  }

  /** The protocol of July 2026 has a stream in place of subscriptions, and a log level on each request. */
  async function translated(client: Client, method: string, params: Fields): Promise<boolean> {
    const uri = String(params.uri)
    if (method === 'logging/setLevel') level = params.level
    else if (method === 'resources/subscribe' || method === 'resources/unsubscribe') {
      await subscriptions.get(uri)?.close()
      if (method === 'resources/subscribe')
        subscriptions.set(uri, await client.listen({ resourceSubscriptions: [uri] }))
      else subscriptions.delete(uri)
    } else return false
    return true
  }

  async function ask(client: Client, ...[method, own, given = {}]: Parameters<Upstream['request']>): Promise<Fields> {
    const options = { timeout: NO_TIMEOUT, allowInputRequired: true, ...given }
    const params = level ? { ...own, _meta: { [LOG_LEVEL_META_KEY]: level, ...Fields.parse(own._meta ?? {}) } } : own
    if (client.getProtocolEra() === 'modern' && (await translated(client, method, params))) return {}
    if (given.toolDefinition) return client.callTool({ ...params, name: given.toolDefinition.name }, options)
    return client.request({ method, params }, Fields, options)
  }

  /** A request is sent once more, in a new session, only if the server did not know the old one. */
  async function send(request: Parameters<Upstream['request']>, isRetry = false): Promise<Fields> {
    const opening = (live ??= open())
    const session = await opening
    return session
      .use((client) => ask(client, ...request))
      .catch(async (fault: ServerFault) => {
        if (fault.cause instanceof ProtocolError) throw fault.cause
        if (fault.kind !== 'expired' || isRetry) throw failure('failed', fault)
        if (live === opening) await close()
        return send(request, true)
      })
  }

  function remember(method: string, { uri, level }: Fields): void {
    if (method === 'logging/setLevel') standing.set('level', [method, { level }])
    if (method === 'resources/subscribe') standing.set(`resource ${String(uri)}`, [method, { uri }])
    if (method === 'resources/unsubscribe') standing.delete(`resource ${String(uri)}`)
  }

  const { client } = await (live = open())
  return {
    name,
    isModern: client.getProtocolEra() === 'modern',
    capabilities: client.getServerCapabilities() ?? {},
    instructions: client.getInstructions(),
    async request(method, params, options) {
      const result = await send([method, params, options])
      remember(method, params)
      return result
    },
    notify: async (notification) => (await live)?.client.notification(notification),
    close,
  }
}
