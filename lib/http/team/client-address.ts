import type { IncomingMessage } from 'node:http'

/** The launcher writes it over whatever was sent, since the web app is not told the socket's address. */
export const ADDRESS_HEADER = 'turnscope-address'

/** Each proxy appends the address that it was reached from. What stands before those was written by the client. */
export function clientAddress(
  { headers, socket }: Pick<IncomingMessage, 'headers' | 'socket'>,
  proxies: number,
): string {
  const forwarded = String(headers['x-forwarded-for'] ?? '').split(',')
  const address = (proxies > 0 && forwarded.at(-proxies)?.trim()) || socket.remoteAddress || ''
  // Some proxies add the port, which is new with each connection.
  return address.replace(/^([\d.]+|\[.*\]):\d+$/, '$1')
}

export const addressOf = ({ headers }: Request): string => headers.get(ADDRESS_HEADER) ?? ''
