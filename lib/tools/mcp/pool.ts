import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import stringify from 'safe-stable-stringify'
import { InputError, messageOf } from '../../base/input-error'
import type { McpServer, ToolContract } from '../../scenario/tool'
import { DEFAULT_TERMS } from '../../scenario/default-terms'
import { filledServer, isSignInName, type Secrets, serverReferences } from '../config/secret-references'
import { inFolder } from '../config/server-folder'
import type { Tool } from '../tool'
import { McpConnection } from './connection'
import type { Use } from './session'
import { idleStatus, isOpenWorld, type ListedTool, type McpStatus } from './status'

export interface McpPoolOptions {
  /** Where commands run, and what a relative `cwd` starts from. */
  cwd?: string
  /** What `{dir}` in a server stands for. By default a temporary folder that lasts as long as the pool. */
  dir?: string
  /** Turnscope's, as servers are told it. */
  version?: string
  /** How long a handshake or a page of tools may take. The default leaves `npx` time to download. */
  connectMs?: number
  /** Past this many, the connection that was used longest ago is closed. */
  maxConnections?: number
  /** Is called before a program starts, and throws to refuse it. */
  admitProgram?: () => void
}

/** A server's secrets. With `origins`, its connection calls no other origin than those and its own. */
export type Permit = Secrets & { origins?: string[] }

export type McpPool = ReturnType<typeof createMcpPool>

const contractOf = (
  server: string,
  { name, title, description, inputSchema, outputSchema, annotations, copies }: ListedTool,
): ToolContract => ({
  ...DEFAULT_TERMS,
  name,
  description,
  parameters: inputSchema,
  ...(outputSchema && { returns: outputSchema }),
  declared: { ...(title !== undefined && { title }), annotations },
  effect: annotations.readOnlyHint === true ? 'read-only' : 'consequential',
  untrusted: isOpenWorld(annotations),
  source: { kind: 'mcp', name, server, ...(copies && { copies }) },
})

/** Holds one connection for each server and set of secrets, made on first use. */
export function createMcpPool(options: McpPoolOptions = {}) {
  const { cwd = process.cwd(), version = '0.0.0', connectMs = 60_000, maxConnections = 32, admitProgram } = options
  /** In order of last use. */
  const entries = new Map<string, { config: string; connection: McpConnection }>()
  let isClosed = false
  let scratch: string | undefined
  const folder = () => options.dir ?? (scratch ??= realpathSync(mkdtempSync(join(tmpdir(), 'turnscope-servers-'))))

  const connections = (server?: McpServer) => {
    const wanted = server && stringify(server)
    return [...entries.values()].filter(({ config }) => !wanted || config === wanted).map((entry) => entry.connection)
  }

  function take(name: string, server: McpServer, secrets: Permit): McpConnection {
    if (isClosed) throw new Error('Turnscope is shutting down.')
    const references = serverReferences(server)
    const valuesOf = (names: string[]) => names.map((reference) => secrets(reference) ?? '')
    const values = valuesOf(references.filter((reference) => !isSignInName(reference)))
    const { origins } = secrets
    const key = stringify([server, valuesOf(references), origins])
    const entry = entries.get(key) ?? {
      config: stringify(server),
      connection: new McpConnection(filledServer(inFolder(server, folder), secrets), values, {
        cwd,
        version,
        connectMs,
        origins,
        admitProgram,
      }),
    }
    entries.delete(key)
    entries.set(key, entry)
    for (const [oldest, { connection }] of [...entries].slice(0, -maxConnections)) {
      entries.delete(oldest)
      void connection.stop()
    }
    entry.connection.name = name
    return entry.connection
  }

  /** Of the connection that was used last, where there are several sets of secrets. Starts nothing. */
  const status = (name: string, server: McpServer): McpStatus =>
    connections(server).at(-1)?.status(name) ?? idleStatus(name)

  /** A failure is reported in the status, not thrown. */
  async function settle(
    name: string,
    server: McpServer,
    secrets: Permit,
    prepare: (connection: McpConnection) => unknown,
  ) {
    try {
      const connection = take(name, server, secrets)
      await prepare(connection)
      connection.admit()
      await connection.tools().catch(() => {})
      return connection.status(name)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      return { ...idleStatus(name), state: 'failed', error: messageOf(error) } satisfies McpStatus
    }
  }

  return {
    status,

    /** Throws an `InputError` that says why, if the server cannot be reached. */
    async tools(name: string, server: McpServer, secrets: Permit): Promise<Tool[]> {
      const listed = await take(name, server, secrets).tools()
      return listed.map((tool) => ({
        contract: contractOf(name, tool),
        run: async (args, options) => take(name, server, secrets).call(tool, args, options),
      }))
    },

    /** For requests beside tools, such as for resources and prompts. */
    use: <Result>(name: string, server: McpServer, secrets: Permit, work: Use<Result>): Promise<Result> =>
      take(name, server, secrets).use(work),

    connect: (name: string, server: McpServer, secrets: Permit): Promise<McpStatus> =>
      settle(name, server, secrets, () => {}),

    /** Starts the server afresh, keeping its sign-in. `changes` then says how its catalog differs. */
    reconnect: (name: string, server: McpServer, secrets: Permit): Promise<McpStatus> =>
      settle(name, server, secrets, (connection) => connection.restart()),

    /** Ends the server's connections and forgets its tokens. */
    async disconnect(name: string, server: McpServer): Promise<McpStatus> {
      await Promise.all(
        connections(server).map((connection) => {
          connection.signOut()
          return connection.stop()
        }),
      )
      return status(name, server)
    },

    /** Registers with the server's authorization server. Send the person to the `authorizationUrl` of the status. */
    signIn: (name: string, server: McpServer, secrets: Permit, redirectUrl: string): Promise<McpStatus> =>
      settle(name, server, secrets, (connection) => {
        connection.beginSignIn(redirectUrl)
        return connection.stop()
      }),

    /** Takes the query that the person's browser brought to the redirect URL. Its `state` says which server it is for. */
    async finishSignIn(query: URLSearchParams): Promise<McpStatus> {
      for (const connection of connections()) {
        if (!(await connection.finishSignIn(query))) continue
        await connection.tools().catch(() => {})
        return connection.status(connection.name)
      }
      throw new InputError(
        'This sign-in was not started here, or is already finished. Sign in again from the Tools page.',
      )
    },

    /** The OAuth tokens held now. They change during a turn, so ask each time. */
    secretValues: (): string[] => connections().flatMap((connection) => connection.secretValues()),

    programs: (): number => connections().filter((connection) => connection.isRunningProgram()).length,

    /** Ends what has not been used since `time`. Sign-ins are kept, and the next use connects again. */
    async stopIdle(time: number): Promise<void> {
      const idle = connections().filter((connection) => connection.isIdleSince(time))
      await Promise.all(idle.map((connection) => connection.stop()))
    },

    async close(): Promise<void> {
      isClosed = true
      await Promise.all(connections().map((connection) => connection.stop()))
      if (scratch) await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {})
    },
  }
}
