import type { IncomingMessage } from 'node:http'

/** The launcher writes it over whatever was sent, since the web app is not told the socket's address. */
export const ADDRESS_HEADER = 'turnscope-address'

/** One machine may use any address of its IPv6 /64. A socket that takes both kinds gives IPv4 as `::ffff:1.2.3.4`. */
function networkOf(address: string): string {
  const host = URL.parse(`http://[${address.split('%')[0]}]`)?.hostname.slice(1, -1)
  if (host === undefined || host.startsWith('::ffff:')) return address.replace(/^::ffff:/i, '')
  const [left = [], right = []] = host.split('::').map((half) => half.split(':').filter(Boolean))
  const groups = [...left, ...Array<string>(8 - left.length - right.length).fill('0'), ...right]
  return `${groups.slice(0, 4).join(':')}::/64`
}

/** Each proxy appends the address that it was reached from. What stands before those was written by the client. */
export function clientAddress(
  { headers, socket }: Pick<IncomingMessage, 'headers'> & { socket: { remoteAddress?: string } },
  proxies: number,
): string {
  const forwarded = String(headers['x-forwarded-for'] ?? '').split(',')
  const address = (proxies > 0 && forwarded.at(-proxies)?.trim()) || socket.remoteAddress || ''
  // Some proxies add the port, which is new with each connection.
  return networkOf(address.replace(/^([\d.]+):\d+$|^\[(.*)\](?::\d+)?$/, '$1$2'))
}

export const addressOf = ({ headers }: Request): string => headers.get(ADDRESS_HEADER) ?? ''
