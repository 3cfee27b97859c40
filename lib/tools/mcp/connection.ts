import { preview } from '../../base/format'
import { InputError, messageOf, reasonOf } from '../../base/input-error'
import type { JsonObject } from '../../base/content'
import type { McpServer } from '../../scenario/tool'
import type { ToolResult } from '../tool'
import type { CallOptions } from './call-tool'
import { ServerFault } from './server-fault'
import { createServerLog } from './server-log'
import type { Session, SessionOptions, Use } from './session'
import { createSignIn, type SignIn } from './sign-in'
import { type CatalogChanges, catalogChanges, hintsOf, idleStatus, type ListedTool, type McpStatus } from './status'

export type Settings = Pick<SessionOptions, 'cwd' | 'version' | 'connectMs' | 'origins'> & { admitProgram?: () => void }

interface Live {
  session: Promise<Session>
  stop: AbortController
  /** The server's tools have to be listed, or listed again. */
  isStale: boolean
  listing?: Promise<void>
  hasListed?: boolean
}

/** Tokens that were replaced may still be valid, so the last few stay secret. */
const MAX_TOKENS = 30

const isExpired = (error: unknown) => error instanceof ServerFault && error.kind === 'expired'

/** One server with one set of secrets, across its restarts. */
export class McpConnection {
  /** What messages call it: the name that it was last used under. */
  name = ''
  private state: McpStatus['state'] = 'idle'
  private error: string | null = null
  private about?: Session['about']
  private listed?: ListedTool[]
  private changes: CatalogChanges | null = null
  private signIn?: SignIn
  private tokens: string[] = []
  private readonly log = createServerLog(() => [...this.secrets, ...this.tokens])
  private live?: Live
  private usedAt = 0
  private requests = 0
  private stopped: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly server: McpServer,
    private readonly secrets: string[],
    private readonly settings: Settings,
  ) {
    this.signOut()
  }

  async tools(isRetry = false): Promise<ListedTool[]> {
    const live = this.connect()
    try {
      const session = await live.session
      // A change announced during a listing needs one more, but a server that announces one every time gets no third.
      for (let round = 0; round < 2 && (live.isStale || live.listing); round++) {
        live.listing ??= this.list(session, live).finally(() => (live.listing = undefined))
        await live.listing
      }
      return this.listed ?? []
    } catch (error) {
      const message = this.fail(live, 'could not connect', error)
      if (isExpired(error) && !isRetry) return this.tools(true)
      throw new InputError(message, { cause: error })
    }
  }

  call(tool: ListedTool, args: JsonObject, options: CallOptions): Promise<ToolResult> {
    return this.request((session) => session.call(tool, args, options), options.signal)
  }

  /** Throws an `InputError` that says why, if it fails. */
  use<Result>(work: Use<Result>): Promise<Result> {
    return this.request((session) => session.use(work)).catch((error: unknown) => {
      throw new InputError(messageOf(error), { cause: error })
    })
  }

  /** Ends the session, and with it the server's processes. The next use starts another. */
  async stop(): Promise<void> {
    const { live } = this
    this.live = undefined
    this.state = 'idle'
    this.error = null
    live?.stop.abort(new Error('it was disconnected'))
    const closing = live?.session.then((session) => session.close()).catch(() => {})
    this.stopped = Promise.all([this.stopped, closing])
    await this.stopped
  }

  restart(): Promise<void> {
    this.signIn?.abandon()
    return this.stop()
  }

  beginSignIn(redirectUrl: string | undefined): void {
    if (!('url' in this.server)) throw new InputError(`MCP server "${this.name}" is a program, and has no sign-in.`)
    const url = this.server.oauth?.grant === 'client-credentials' ? undefined : redirectUrl
    this.signIn = createSignIn(
      this.server.oauth,
      url,
      (token) => (this.tokens = [...this.tokens, token].slice(-MAX_TOKENS)),
    )
  }

  signOut(): void {
    this.signIn = undefined
    if ('url' in this.server && this.server.oauth?.grant === 'client-credentials') this.beginSignIn(undefined)
  }

  /** False if the callback is not for this server. */
  async finishSignIn(query: URLSearchParams): Promise<boolean> {
    const { server, signIn } = this
    if (!('url' in server) || !signIn?.claim(query)) return false
    const { exchangeCode } = await import('./session')
    await exchangeCode(server, signIn, query, this.settings.origins).catch((error: unknown) => {
      this.error = `Sign-in to MCP server "${this.name}" failed: ${this.log.clean(reasonOf(error))}. Sign in again.`
      throw new InputError(this.error)
    })
    await this.stop()
    return true
  }

  /** Throws if its program would have to start, and may not. */
  admit(): void {
    if (!this.live && 'command' in this.server) this.settings.admitProgram?.()
  }

  isRunningProgram(): boolean {
    return this.live !== undefined && 'command' in this.server
  }

  isIdleSince(time: number): boolean {
    return this.live !== undefined && this.requests === 0 && this.usedAt <= time
  }

  secretValues(): string[] {
    return this.tokens
  }

  status(name: string): McpStatus {
    return {
      ...idleStatus(name),
      ...this.about,
      state: this.state,
      error: this.error,
      authorizationUrl: this.signIn?.authorizationUrl() ?? null,
      signedIn: this.signIn?.hasTokens() ?? false,
      tools: this.listed?.map(hintsOf) ?? [],
      changes: this.changes,
      stderr: this.log.stderr(),
      log: this.log.entries(),
    }
  }

  /** A request is sent once more, in a new session, only if the server did not know the old one. */
  private async request<Result>(
    send: (session: Session) => Promise<Result>,
    signal?: AbortSignal,
    isRetry = false,
  ): Promise<Result> {
    const live = this.connect()
    const session = await live.session.catch((error: unknown) => {
      throw new Error(this.fail(live, 'could not connect', error), { cause: error })
    })
    this.requests++
    try {
      return await send(session)
    } catch (error) {
      signal?.throwIfAborted()
      const isBrief = error instanceof ServerFault && error.kind === 'request'
      const message = isBrief ? this.describe('failed', error, false) : this.fail(live, 'failed', error)
      if (isExpired(error) && !isRetry) return this.request(send, signal, true)
      throw new Error(message, { cause: error })
    } finally {
      this.requests--
      this.usedAt = Date.now()
    }
  }

  private connect(): Live {
    this.usedAt = Date.now()
    if (this.live) return this.live
    this.admit()
    // Another attempt would replace the link that the person is following.
    if (this.signIn?.authorizationUrl()) throw new InputError(this.signInMessage())
    this.state = 'connecting'
    this.error = null
    const stop = new AbortController()
    const onListChanged = () => {
      const wasCurrent = this.live === live && !live.isStale && !live.listing
      live.isStale = true
      if (wasCurrent) this.tools().catch(() => {})
    }
    const open = async (): Promise<Session> => {
      // The last process may hold a port or a lock that the next one needs.
      const [{ openSession }] = await Promise.all([import('./session'), this.stopped])
      const { server, signIn, log } = this
      const session = await openSession({ ...this.settings, server, signIn, log, signal: stop.signal, onListChanged })
      this.about = session.about
      if (this.live === live) this.state = 'connected'
      void session.ended.then((fault) => this.fail(live, 'stopped', fault))
      return session
    }
    const live: Live = { session: open(), stop, isStale: true }
    return (this.live = live)
  }

  private async list(session: Session, live: Live): Promise<void> {
    live.isStale = false
    const tools = await session.list()
    const changes = this.listed && this.log.clean(catalogChanges(this.listed, tools))
    // An announcement that changed nothing must not hide what the reconnect found.
    if (changes && (!live.hasListed || Object.values(changes).flat().length > 0)) this.changes = changes
    live.hasListed = true
    this.listed = tools
  }

  private signInMessage(): string {
    const hasKey = 'url' in this.server && Object.keys(this.server.headers).length > 0
    return hasKey && !this.signIn
      ? `MCP server "${this.name}" refused its headers (HTTP 401). Check their values, or sign in on the Tools page.`
      : `MCP server "${this.name}" needs sign-in. Sign in on the Tools page, or give it an Authorization header.`
  }

  private describe(what: string, error: unknown, withStderr = true): string {
    const reason = preview(this.log.clean(error instanceof ServerFault ? error.message : reasonOf(error)), 400)
    const stderr = withStderr ? this.log.lastWords() : ''
    return `MCP server "${this.name}" ${what}: ${reason.replace(/\.$/, '')}.${stderr && ` Its standard error ends: ${stderr}`}`
  }

  /** Drops the session that failed, unless another has replaced it, and says what happened. */
  private fail(live: Live, what: string, error: unknown): string {
    const needsSignIn = error instanceof ServerFault && error.kind === 'unauthorized'
    const message = needsSignIn ? this.signInMessage() : this.describe(what, error)
    if (this.live === live) {
      void this.stop()
      this.state = needsSignIn ? 'needs-sign-in' : 'failed'
      this.error = message
      this.log.add('note', message)
    }
    return message
  }
}
