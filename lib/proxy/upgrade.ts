import http, { type IncomingMessage, type Server } from 'node:http'
import https from 'node:https'
import { type Duplex, pipeline } from 'node:stream'
import { type HeaderList, headerListOf, withoutHeaders } from './headers'

const headOf = (firstLine: string, headers: HeaderList) =>
  Buffer.from([firstLine, ...headers.map((header) => header.join(': ')), '', ''].join('\r\n'), 'latin1')

export const isWebSocket = ({ headers }: IncomingMessage): boolean => headers.upgrade?.toLowerCase() === 'websocket'

/** Hands a request back to the server as an ordinary one. Java's client offers to upgrade every request to HTTP/2. */
export function declineUpgrade(server: Server, incoming: IncomingMessage, socket: Duplex, rest: Buffer): void {
  const headers = withoutHeaders(headerListOf(incoming.rawHeaders), /^connection$/i)
  socket.unshift(Buffer.concat([headOf(`${incoming.method} ${incoming.url} HTTP/1.1`, headers), rest]))
  server.emit('connection', socket)
}

/** Joins a client's WebSocket to the upstream's, or gives it the upstream's refusal. */
export function tunnel(url: URL, headers: HeaderList, socket: Duplex, rest: Buffer): void {
  const all = [['Host', url.host], ...headers].flat()
  const sent = (url.protocol === 'https:' ? https : http).request(url, { headers: all, agent: false })
  const answer = ({ statusCode, statusMessage }: IncomingMessage, own: HeaderList) =>
    socket.write(headOf(`HTTP/1.1 ${statusCode} ${statusMessage}`, own))
  sent.on('upgrade', (received, upstream, early) => {
    answer(received, headerListOf(received.rawHeaders))
    socket.write(early)
    upstream.write(rest)
    pipeline(socket, upstream, socket, () => upstream.destroy())
  })
  sent.on('response', (received) => {
    const own = withoutHeaders(headerListOf(received.rawHeaders), /^(?:connection|transfer-encoding)$/i)
    answer(received, [...own, ['Connection', 'close']])
    pipeline(received, socket, () => socket.destroy())
  })
  sent.on('error', () => socket.destroy()).end()
  socket.on('error', () => {}).on('close', () => sent.destroy())
}
