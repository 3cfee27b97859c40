import { InputError } from '../../base/input-error'
import type { Scenario } from '../../scenario/scenario'
import type { DefinedTool, McpServer } from '../../scenario/tool'

/** Looks up the value behind a `${NAME}`. A scenario holds only the names. */
export type Secrets = (name: string) => string | undefined

/** `$${NAME}` is not one: it stands for the text `${NAME}`. */
const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)\}/g

/** What a team server fills from the sign-in, in what an admin has listed. They are no secrets. */
export const SIGN_IN_NAMES = { user: 'TURNSCOPE_USER', role: 'TURNSCOPE_ROLE' }
export const isSignInName = (name: string): boolean => Object.values(SIGN_IN_NAMES).includes(name)

export const referencesIn = (values: Record<string, string> | string[]): string[] => [
  ...new Set(
    Object.values(values).flatMap((value) => [...value.matchAll(REFERENCE)].flatMap(([, name]) => name ?? [])),
  ),
]

export const serverReferences = (server: McpServer): string[] =>
  referencesIn(
    'url' in server
      ? [server.url, ...Object.values(server.headers), server.oauth?.clientId ?? '', server.oauth?.clientSecret ?? '']
      : [server.command, ...server.args, ...Object.values(server.env), server.cwd ?? ''],
  )

export const toolReferences = ({ answer }: DefinedTool): string[] =>
  answer.kind === 'http' ? referencesIn([answer.url, ...Object.values(answer.headers)]) : []

export const scenarioReferences = ({ servers, tools }: Pick<Scenario, 'servers' | 'tools'>): string[] => [
  ...new Set([...Object.values(servers).flatMap(serverReferences), ...tools.flatMap(toolReferences)]),
]

/** A text as its plain pieces and its references, in order. */
export const partsOf = (text: string): (string | { name: string })[] =>
  text
    .split(REFERENCE)
    .map((piece: string | undefined, index) => (index % 2 === 0 ? (piece ?? '') : piece ? { name: piece } : '${'))
    .filter(Boolean)

export const renameReferences = (text: string, names: ReadonlyMap<string, string>): string =>
  text.replace(REFERENCE, (whole, name: string = '') => (names.has(name) ? `\${${names.get(name)}}` : whole))

export const fill = (text: string, secrets: Secrets, encode = (value: string) => value): string =>
  text.replace(REFERENCE, (_, name: string | undefined) => {
    if (name === undefined) return '${'
    const value = secrets(name)
    if (!value)
      throw new InputError(`The secret ${name} has no value. Enter it in Turnscope, or set ${name} in the environment.`)
    return encode(value)
  })

export const fillAll = (values: Record<string, string>, secrets: Secrets): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value, secrets)]))

/** Escapes that a value has already are kept, since it may have been lifted out of an address. */
const encodeSecret = (value: string): string => encodeURIComponent(value).replace(/%25(?=[\da-f]{2})/gi, '%')

export const fillUrl = (url: string, secrets: Secrets): string => fill(url, secrets, encodeSecret)

export function filledServer(server: McpServer, secrets: Secrets): McpServer {
  const text = (value: string) => fill(value, secrets)
  if ('command' in server) {
    const { command, args, env, cwd } = server
    return { command: text(command), args: args.map(text), env: fillAll(env, secrets), cwd: cwd && text(cwd) }
  }
  const { url, headers, oauth } = server
  return {
    url: fillUrl(url, secrets),
    headers: fillAll(headers, secrets),
    oauth: oauth && {
      ...oauth,
      clientId: text(oauth.clientId),
      clientSecret: oauth.clientSecret && text(oauth.clientSecret),
    },
  }
}
