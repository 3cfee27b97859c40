import { findAssigned } from '../../redaction/key-shapes'
import { withoutKeyShapes } from '../../redaction/secrets'
import type { McpServer } from '../../scenario/tool'
import { serverReferences } from './secret-references'

const SECRET_WORD =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|(^|_)(PASS|PASSPHRASE|PWD|PAT|AUTH|AUTHORIZATION|BEARER|CREDENTIALS?|COOKIE|JWT|SIG|SIGNATURE))(_|$)/
const SETTING_WORD =
  /(^|_)(PATH|FILE|DIR|URL|URI|HOST|PORT|MODE|TYPE|METHOD|PROVIDER|LIMIT|TTL|TIMEOUT|NAME|USER|USERNAME|HEADER|PREFIX|SCOPES?)$/
const PATH = /^(~|\.{1,2}|[a-z]:|\\)[/\\]|^\/[\w .@/-]*$/i
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

const upperSnake = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[\W_]+/g, '_')
    .replace(/^_|_$/g, '')
    .toUpperCase()

/** With no name to go by, a value also needs one long unbroken run, which a model's id or a version lacks. */
const isKeyLike = (value: string) =>
  UUID.test(value) || (/[a-z\d]{14}/i.test(value) && findAssigned('secret', value).length > 0)

function isSecret(name: string, value: string): boolean {
  if (!value || value.includes('${') || /^(true|false|yes|no|on|off|none|0|1)$/i.test(value)) return false
  const words = upperSnake(name)
  // A base64 key may begin with a slash too.
  if (SECRET_WORD.test(words) && !SETTING_WORD.test(words))
    return !PATH.test(value) || (isKeyLike(value) && !value.includes('.'))
  return !PATH.test(value) && (isKeyLike(value) || (!/\s/.test(value) && withoutKeyShapes(value) !== value))
}

/**
 * The same server, with each literal value that is or may be a secret moved into `secrets` behind a `${NAME}`.
 * Paths and plain settings stay, because whatever is a secret is removed from all text. `reserved` names are
 * not used.
 */
export function liftSecrets(
  serverName: string,
  server: McpServer,
  secrets: Record<string, string>,
  reserved: readonly string[] = serverReferences(server),
): McpServer {
  const prefix = upperSnake(serverName)
    .replace(/^(?![A-Z])/, 'MCP_')
    .replace(/_$/, '')

  function reference(name: string, value: string): string {
    const words = upperSnake(name) || 'SECRET'
    const base = words.startsWith(`${prefix}_`) ? words : `${prefix}_${words}`
    let free = base
    for (let count = 2; (secrets[free] ?? value) !== value || reserved.includes(free); count++)
      free = `${base}_${count}`
    secrets[free] = value
    return `\${${free}}`
  }

  const whole = (name: string, value: string) => (isSecret(name, value) ? reference(name, value) : value)

  const inUrl = (url: string) =>
    url
      .replace(/^([^/]+\/\/)([^/?#:]*):([^/?#]+)@/, (all, scheme: string, user: string, password: string) => {
        if (password.includes('${')) return all
        // A password such as "postgres" is also a word, which results must keep.
        if (/^[a-z]+$/.test(password) && !user.includes('${'))
          return `${scheme}${reference('login', `${user}:${password}`)}@`
        return `${scheme}${user}:${reference('password', password)}@`
      })
      .replace(/(?<=[?&;])([^=&;?]+)=([^&;#]*)/g, (_, name: string, value: string) => `${name}=${whole(name, value)}`)
      .replace(/(?<=\/)[^/?#@:]+(?=[/?#@]|$)/g, (part, at: number, all: string) =>
        all[at - 2] === '/' && all[at + part.length] !== '@' ? part : whole('', part),
      )

  function lift(name: string, value: string): string {
    if (/^[a-z][\w+:-]*:\/\//i.test(value)) return inUrl(value)
    if (/^\s*"?\{/.test(value))
      return value.replace(
        /"([\w.-]+)(\\?"\s*:\s*\\?")([^"\\]*)(?=\\?")/g,
        (_, key: string, between: string, text: string) => {
          return `"${key}${between}${lift(key, text)}`
        },
      )
    const [, scheme, token] = /^((?:Bearer|Basic|Token) +)(\S+)$/i.exec(value) ?? []
    if (scheme && token) return token.includes('${') ? value : scheme + reference(name, token)
    // A connection string.
    if (/^[\w ]+=[^;]+;/.test(value) && !/cookie/i.test(name))
      return value.replace(/(?<=^|;)([^=;]+)=([^;]*)/g, (_, key: string, text: string) => `${key}=${whole(key, text)}`)
    return whole(name, value)
  }

  /** `--token X`, `--token=X`, Docker's `-e TOKEN=X`, and `--header "Authorization: X"`. */
  function inArgument(argument: string, previous = ''): string {
    const flag =
      /^(?!--(no|skip|disable|enable)-)--?[\w-]+$/.test(previous) && !argument.startsWith('-') ? previous : ''
    if (isSecret(flag, 'value')) return lift(flag, argument)
    const [, name, between, value] = /^([\w.-]{2,})(=|: *(?!\/\/))([^=].*)$/s.exec(argument) ?? []
    if (!name || !value || (between !== '=' && !/^(-H|--headers?)$/.test(flag))) return lift(flag, argument)
    if (argument.includes(';') && !name.startsWith('-')) return lift(name, argument)
    return name + between + (name.startsWith('-') ? inArgument(value, name) : lift(name, value))
  }

  const inValues = (values: Record<string, string>) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, lift(name, value)]))

  if ('command' in server)
    return {
      ...server,
      env: inValues(server.env),
      args: server.args.map((arg, at, all) => inArgument(arg, all[at - 1])),
    }
  const { oauth } = server
  return {
    ...server,
    url: inUrl(server.url),
    headers: inValues(server.headers),
    ...(oauth?.clientSecret && { oauth: { ...oauth, clientSecret: whole('client secret', oauth.clientSecret) } }),
  }
}
