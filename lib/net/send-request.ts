import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { pipeline, Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { tooLarge } from './limit-body'
import type { Proxy } from './open-proxy'
import { proxyFor } from './proxy'

export interface OutgoingRequest {
  method?: string
  headers: Headers
  body?: string | Buffer | Readable
  signal?: AbortSignal
}

export interface IncomingResponse extends Pick<IncomingMessage, 'headers'> {
  status: number
  statusText: string
  /** Read it, or else `discard` it. */
  body: AsyncGenerator<Buffer, void>
  discard(): void
}

const USUAL_HEADERS = { accept: '*/*', 'accept-encoding': 'gzip', 'user-agent': 'turnscope' }

interface Sent extends Omit<OutgoingRequest, 'headers'> {
  headers: Record<string, string>
}
type Received = Omit<IncomingResponse, 'body' | 'discard'> & { stream: Readable }

async function* bodyOf(
  { headers, stream }: Received,
  megabytes: number,
  signal?: AbortSignal,
): IncomingResponse['body'] {
  const zipped = headers['content-encoding'] === 'gzip'
  const chunks: Readable & AsyncIterable<Buffer> = zipped ? pipeline(stream, createGunzip(), () => {}) : stream
  let left = megabytes * 2 ** 20
  try {
    for await (const chunk of chunks) {
      left -= chunk.length
      if (left < 0) throw tooLarge(megabytes)
      yield chunk
    }
  } finally {
    signal?.throwIfAborted()
  }
}

const sendDirectly = (url: URL, { method, headers, body, signal }: Sent) =>
  new Promise<Received>((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, { method, headers }, (stream) =>
      resolve({
        status: stream.statusCode ?? 0,
        statusText: stream.statusMessage ?? '',
        headers: stream.headers,
        stream,
      }),
    )
    // Node's own `signal` option can raise its error on a socket that is back in the pool, where nothing catches it.
    const stop = () => request.destroy()
    signal?.addEventListener('abort', stop)
    request.on('close', () => signal?.removeEventListener('abort', stop))
    request.on('error', (error) => reject(signal?.reason ?? error))
    if (body instanceof Readable) body.pipe(request)
    else request.end(typeof body === 'string' ? Buffer.from(body) : body)
  })

/** The library hears of a stop only once it has a connection, which a silent proxy may never give. */
const sendThrough = ({ agent, explain }: Proxy, url: URL, { method = 'GET', signal, ...sent }: Sent) =>
  new Promise<Received>((resolve, reject) => {
    signal?.throwIfAborted()
    const stop = () => reject(signal?.reason)
    signal?.addEventListener('abort', stop)
    agent
      .request({ origin: url.origin, path: url.pathname + url.search, method, signal, ...sent })
      .finally(() => signal?.removeEventListener('abort', stop))
      .then(
        // A body that is stopped before anyone reads it has no other listener.
        ({ statusCode, statusText, headers, body }) =>
          resolve({ status: statusCode, statusText, headers, stream: body.on('error', () => {}) }),
        (error: unknown) => reject(explain(error)),
      )
  })

/**
 * One HTTP request, for those that the loop makes in every iteration: `fetch` and its streams cost more than all the
 * guards together. It follows no redirect, and the body fails once it passes the limit.
 */
export async function sendRequest(url: URL, outgoing: OutgoingRequest, megabytes: number): Promise<IncomingResponse> {
  const { signal } = outgoing
  signal?.throwIfAborted()
  // Node would send it as a header, and an address is stored with its run.
  if (url.username || url.password) throw new Error('An address may not hold a login. Put that in a header.')
  const sent = { ...outgoing, headers: { ...USUAL_HEADERS, ...Object.fromEntries(outgoing.headers) } }
  const proxy = proxyFor(url)
  const received = await (proxy ? sendThrough(await proxy, url, sent) : sendDirectly(url, sent))
  const { status, statusText, headers, stream } = received
  return { status, statusText, headers, body: bodyOf(received, megabytes, signal), discard: () => stream.destroy() }
}
