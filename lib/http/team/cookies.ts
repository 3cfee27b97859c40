import { isBehindTls } from '../../engine/team/settings'

/** No other host, not even a sibling subdomain, can set a cookie whose name has this prefix. */
const fullName = (name: string) => `${isBehindTls() ? '__Host-' : ''}turnscope-${name}`

/** Our values are made of characters that need no quoting. */
export function readCookie(headers: Headers, name: string): string | undefined {
  const start = `${fullName(name)}=`
  const pairs = headers.get('cookie')?.split(/; */)
  return pairs?.find((pair) => pair.startsWith(start))?.slice(start.length)
}

export const cookieHeader = (name: string, value: string, seconds: number): [string, string] => [
  'set-cookie',
  `${fullName(name)}=${value}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Lax${isBehindTls() ? '; Secure' : ''}`,
]

/** The longest that browsers allow. The server decides when a session ends. */
const LASTING_SECONDS = 400 * 86_400

/** Begins a session, or with no secret forgets it. */
export const sessionCookie = (secret = ''): [string, string] =>
  cookieHeader('session', secret, secret ? LASTING_SECONDS : 0)

/** The pages are built once for all servers. This tells them to ask who is signed in, so a lone user's never do. */
export const TEAM_COOKIE = `turnscope-team=1; Path=/; Max-Age=${LASTING_SECONDS}; SameSite=Lax`
