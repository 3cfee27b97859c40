import { z } from 'zod'
import { lineOf, wordsOf } from './command-words'
import { InputError } from '../../base/input-error'
import { inPlainWords } from '../../base/parse-with'
import { isJsonObject, type Json } from '../../base/content'
import { HttpUrl } from '../../scenario/model-schema'
import type { McpServer, UrlServer } from '../../scenario/tool'
import { liftSecrets } from './lift-secrets'
import { readPastedJson } from './pasted-json'
import { serverReferences } from './secret-references'

export interface McpConfig {
  servers: Record<string, McpServer>
  /** The values behind the `${NAME}` references that reading made. */
  secrets: Record<string, string>
  /** What was left out, a sentence each. */
  notes: string[]
}

/** Editors' variables as ours. The pool reads a leading `~` as the home folder. */
const ownReferences = (text: string) =>
  text
    .replace(/^\$\{(userHome|(env:)?(HOME|USERPROFILE))\}/, '~')
    .replace(/\$\{(workspaceFolder|workspaceRoot)\}/g, '.')
    .replace(/\$\{(pathSeparator|\/)\}/g, '/')
    .replace(/\$\{\w+:-([^{}]*)\}/g, '$1')
    .replace(
      /\$\{(?:env|input):([^{}]+)\}/g,
      (_, name: string) => `\${${name.replace(/\W/g, '_').replace(/^\d/, '_$&')}}`,
    )

const Text = z
  .union([z.string(), z.number(), z.boolean()], 'expected text')
  .transform((value) => ownReferences(String(value)))
const Values = z
  .record(z.string(), Text.nullable())
  .nullish()
  .transform((values) =>
    Object.fromEntries(
      Object.entries(values ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    ),
  )

const Entry = z.object({
  command: Text.nullish(),
  args: z.array(Text).nullish(),
  env: Values,
  cwd: Text.nullish(),
  url: Text.nullish(),
  serverUrl: Text.nullish(),
  httpUrl: Text.nullish(),
  headers: Values,
  oauth: z.object({ clientId: Text.optional(), clientSecret: Text.optional() }).optional().catch(undefined),
  /** Cursor's name for it. */
  auth: z.object({ CLIENT_ID: Text, CLIENT_SECRET: Text.optional() }).optional().catch(undefined),
})

export function urlServer(label: string, address: string, headers: Record<string, string>): UrlServer {
  if (!HttpUrl.safeParse(address).success)
    throw new InputError(`${label} has an address that is not valid. Write it out, beginning with http:// or https://.`)
  const { username, password } = new URL(address)
  if (!username && !password) return { url: address.trim(), headers }
  // `fetch` refuses an address that holds a login.
  const login = btoa(
    `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
  )
  return { url: address.trim().replace(/\/\/[^/?#]*@/, '//'), headers: { Authorization: `Basic ${login}`, ...headers } }
}

function readEntry(name: string, json: Json): McpServer {
  const { data: entry, error } = Entry.safeParse(json, { error: inPlainWords })
  if (!entry) {
    const [issue] = error.issues
    throw new InputError(
      `MCP server "${name}" has a bad ${issue?.path.join('.') || 'entry'}: ${issue?.message}. Correct it.`,
    )
  }
  const address = entry.url || entry.serverUrl || entry.httpUrl
  if (address) {
    const { clientId = entry.auth?.CLIENT_ID, clientSecret = entry.auth?.CLIENT_SECRET } = entry.oauth ?? {}
    const oauth = clientId ? { oauth: { clientId, ...(clientSecret && { clientSecret }) } } : {}
    return { ...urlServer(`MCP server "${name}"`, address, entry.headers), ...oauth }
  }
  const written = entry.command?.trim()
  if (!written) throw new InputError(`MCP server "${name}" has neither "command" nor "url". Add one.`)
  // Cursor takes a whole line as the command. A path may hold spaces of its own.
  const [command = written, ...first] = /^("|[\w.-]+\s)/.test(written) ? wordsOf(written, 'The MCP command') : [written]
  return { command, args: [...first, ...(entry.args ?? [])], env: entry.env, ...(entry.cwd && { cwd: entry.cwd }) }
}

const isEntry = (json: Json) =>
  isJsonObject(json) && ['command', 'url', 'serverUrl', 'httpUrl'].some((key) => typeof json[key] === 'string')

function entriesIn(json: Json | undefined): [string, Json][] {
  if (!isJsonObject(json)) return []
  const block = json.mcpServers ?? json.servers ?? json['mcp.servers']
  if (isJsonObject(block)) return Object.entries(block)
  if (isEntry(json)) return [[nameOf(readEntry('pasted', json)), json]]
  return isJsonObject(json.mcp) && !isEntry(json.mcp)
    ? entriesIn(json.mcp)
    : Object.entries(json).filter(([, value]) => isEntry(value))
}

/** Reads the MCP servers of a Claude Desktop, Cursor or VS Code configuration, or of a piece of one. */
export function readMcpConfig(text: string): McpConfig {
  const entries = entriesIn(readPastedJson(text, 'MCP configuration'))
  if (!entries.length)
    throw new InputError('The MCP configuration names no servers. Give the "mcpServers" or "servers" block.')
  const secrets: Record<string, string> = {}
  const notes: string[] = []
  const servers = entries.flatMap(([name, entry]): [string, McpServer][] => {
    const { disabled, enabled, envFile } = isJsonObject(entry) ? entry : {}
    if (disabled === true || enabled === false) {
      notes.push(`"${name}" is disabled, and was left out.`)
      return []
    }
    if (envFile) notes.push(`The envFile of "${name}" was not read. Add its variables under env.`)
    return [[name, readEntry(name, entry)]]
  })
  if (!servers.length) throw new InputError('Every server in the MCP configuration is disabled. Enable one.')
  const reserved = servers.flatMap(([, server]) => serverReferences(server))
  const lifted = servers.map(([name, server]) => [name, liftSecrets(name, server, secrets, reserved)])
  return { servers: Object.fromEntries(lifted), secrets, notes }
}

const LAUNCHER =
  /^(npx|npm|pnpm|yarn|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|py|docker|podman|java|dotnet|go|cmd|sh|bash)$/i
const FILLER = /^(run|exec|dlx|tool|mcp|server|index|main|cli|dist|build|src|bin|www|api|app|c|\.*)$/i

/** A short name from what the server is: `@modelcontextprotocol/server-filesystem` is `filesystem`. */
function nameOf(server: McpServer): string {
  const named = (word: string) =>
    word
      .replace(/(?<=.)[@:][\w.-]+$|\.\w{1,3}$/g, '')
      .split(/[/\\]/)
      .map((part) => part.replace(/^@|(^|[-_])(mcp|server)(?=[-_]|$)/gi, '').replace(/^[-_]/, ''))
      .findLast((part) => !FILLER.test(part))
  let name: string | undefined
  if ('url' in server) {
    const { hostname, port } = new URL(server.url)
    const isLocal = /^(localhost|[\d.]+|\[.*)$/.test(hostname)
    name = isLocal ? `local${port && `-${port}`}` : hostname.split('.').find((label) => !FILLER.test(label))
  } else {
    name = [server.command, ...server.args]
      .filter(
        (word, at, all) =>
          !/^-|=|\$\{/.test(word) && !/^(-e|-v|--env|--from|--with|--directory)$/.test(all[at - 1] ?? ''),
      )
      .map(named)
      .find((word) => word && !LAUNCHER.test(word))
  }
  return name?.replace(/[^\w-]+/g, '-').slice(0, 32) ?? 'server'
}

export function headerOf(header: string): [string, string] {
  const [, name, value = ''] = /^\s*([\w-]+)\s*:(.*)$/.exec(header) ?? []
  if (!name) throw new InputError('A header has no name and colon. Write it as "Name: value".')
  return [name, value.trim()]
}

function variableOf(variable: string): [string, string] {
  const [, name, value] = /^\s*([A-Za-z_]\w*)(?:=(.*))?$/s.exec(variable) ?? []
  if (!name) throw new InputError('An environment variable has no valid name. Write it as NAME or NAME=VALUE.')
  return [name, value ?? `\${${name}}`]
}

export const isAddress = (line: string): boolean => /^\s*(\w{2,}:\/\/|(localhost|127\.0\.0\.1):\d)/.test(line)

/** The line that `serverFrom` reads as this command or address, unless a word holds every kind of quote. */
export function serverLineOf(server: McpServer): string {
  return 'url' in server ? server.url : lineOf([server.command, ...server.args])
}

interface Extras extends Pick<UrlServer, 'oauth'> {
  headers?: string[]
  env?: string[]
  cwd?: string
}

/** A server from one typed line. Headers and sign-in go only to an address, and variables and a folder to a command. */
export function serverFrom(
  commandOrUrl: string,
  { headers = [], env = [], cwd, oauth }: Extras = {},
): { name: string; server: McpServer; secrets: Record<string, string> } {
  const line = commandOrUrl.trim().replace(/^(localhost|127\.0\.0\.1):\d/, 'http://$&')
  let server: McpServer
  if (isAddress(line))
    server = {
      ...urlServer('The MCP server', line, Object.fromEntries(headers.map(headerOf))),
      ...(oauth && { oauth }),
    }
  else {
    const words = wordsOf(line, 'The MCP command')
    const start = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word))
    const command = words[start]
    if (!command) throw new InputError('The MCP server is empty. Give a command or an http(s) address.')
    server = {
      command,
      args: words.slice(start + 1),
      env: Object.fromEntries([...env, ...words.slice(0, start)].map(variableOf)),
      ...(cwd && { cwd }),
    }
  }
  // Named from a copy without its secrets, so that none ends up in the name.
  const name = nameOf(liftSecrets('', server, {}))
  const secrets: Record<string, string> = {}
  return { name, server: liftSecrets(name, server, secrets), secrets }
}
