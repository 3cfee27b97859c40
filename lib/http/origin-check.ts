import { isIP } from 'node:net'
import { hostname } from 'node:os'
import { isTeam, publicUrl } from '../engine/team/settings'

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/

/** Another site can point a name of its own at this machine, but not an address or this machine's own name. */
function isOurs(name: string): boolean {
  const bound = (process.env.TURNSCOPE_HOST ?? '127.0.0.1').toLowerCase()
  if (LOOPBACK.test(name)) return true
  return !LOOPBACK.test(bound) && (isIP(name) > 0 || name === bound || name === hostname().toLowerCase())
}

export const originRefusal = () => ({
  error: `Turnscope answers only its own pages, at ${isTeam() ? 'the address that --public-url names' : 'the link that it printed'}.`,
})

const OTLP_PATHS = new Set<string | undefined>(['/v1/traces', '/v1/logs'])

/** What a container calls its host or its neighbour, such as host.docker.internal. No public site has such a name. */
const isPrivateName = (name: string) => isIP(name) > 0 || /^[\w-]+$|\.(internal|local|svc)$/.test(name)

/**
 * Whether a request names another host or comes from another site's page. Traces and logs may also be sent to a private
 * name, though not by a page: a browser gives every POST an `Origin`. A reverse proxy may pass on the public name, or put a
 * private one in its place.
 */
export function failsOriginCheck(headers: { host?: string; origin?: string }, path?: string): boolean {
  const host = headers.host?.toLowerCase() ?? ''
  const origin = headers.origin?.toLowerCase()
  const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1')
  if (OTLP_PATHS.has(path) && origin === undefined && isPrivateName(name)) return false
  const site = isTeam() && publicUrl()
  if (site && (isPrivateName(name) || name === new URL(site).hostname) && (origin ?? site) === site) return false
  return !isOurs(name) || (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`)
}
