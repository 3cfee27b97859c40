import { InputError } from '../../base/input-error'

const variable = (name: string) => process.env[name]?.trim() || undefined

/** `--team` sets the variable, which is how the web app and its worker threads learn of it. */
export const isTeam = (): boolean => process.env.TURNSCOPE_TEAM === '1'

export function readPublicUrl(text: string): string {
  const url = URL.parse(text)
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin
  throw new InputError(
    `The public URL must be like https://turnscope.example.com, with no path, and "${text}" is not. Turnscope needs a host name of its own.`,
  )
}

/** The origin at which people reach a team server, if the operator gave one. */
export function publicUrl(): string | undefined {
  const given = variable('TURNSCOPE_PUBLIC_URL')
  return given && readPublicUrl(given)
}

export const isBehindTls = (): boolean => publicUrl()?.startsWith('https:') ?? false

/** How many reverse proxies stand in front, each adding an address to `X-Forwarded-For`. TLS takes one, as we have none. */
export function trustedProxies(): number {
  const given = variable('TURNSCOPE_TRUSTED_PROXIES') ?? (isBehindTls() ? '1' : '0')
  if (/^\d$/.test(given)) return Number(given)
  throw new InputError(`TURNSCOPE_TRUSTED_PROXIES is the number of proxies in front, such as 1, and not "${given}".`)
}

export interface ProviderSettings {
  issuer: URL
  clientId: string
  clientSecret?: string
}

/** The team's OpenID Connect provider, if it has one. */
export function providerSettings(): ProviderSettings | undefined {
  const given = variable('TURNSCOPE_OIDC_ISSUER')
  const clientId = variable('TURNSCOPE_OIDC_CLIENT_ID')
  if (!given && !clientId) return undefined
  if (!given || !clientId)
    throw new InputError('Set both TURNSCOPE_OIDC_ISSUER and TURNSCOPE_OIDC_CLIENT_ID, or neither.')
  const issuer = URL.parse(given)
  const isLocal = issuer?.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(issuer.hostname)
  if (!issuer || (issuer.protocol !== 'https:' && !isLocal))
    throw new InputError(`TURNSCOPE_OIDC_ISSUER must be an https address, and "${given}" is not.`)
  return { issuer, clientId, clientSecret: variable('TURNSCOPE_OIDC_CLIENT_SECRET') }
}
