import { isIP } from 'node:net'
import { hostname } from 'node:os'

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/

/** Another site can point a name of its own at this machine, but not an address or this machine's own name. */
function isOurs(name: string): boolean {
  const bound = (process.env.TURNSCOPE_HOST ?? '127.0.0.1').toLowerCase()
  if (LOOPBACK.test(name)) return true
  return !LOOPBACK.test(bound) && (isIP(name) > 0 || name === bound || name === hostname().toLowerCase())
}

export const FOREIGN = { error: 'Turnscope answers only its own pages, at the link that it printed.' }

/** Whether a request names another host or comes from another site's page. */
export function isForeign(headers: { host?: string; origin?: string }): boolean {
  const host = headers.host?.toLowerCase() ?? ''
  const origin = headers.origin?.toLowerCase()
  const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1')
  return !isOurs(name) || (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`)
}
