import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { tooLarge } from './limit-body'

export interface Outgoing {
  method?: string
  headers: Headers
  body?: string | Buffer
  signal?: AbortSignal
}

export interface Incoming extends Pick<IncomingMessage, 'headers'> {
  status: number
  statusText: string
  /** Read it, or else `discard` it. */
  body: AsyncGenerator<Buffer, void>
  discard(): void
}

const USUAL_HEADERS = { accept: '*/*', 'accept-encoding': 'gzip', 'user-agent': 'turnscope' }

async function* bodyOf(response: IncomingMessage, megabytes: number, signal?: AbortSignal): Incoming['body'] {
  const zipped = response.headers['content-encoding'] === 'gzip'
  const chunks: Readable & AsyncIterable<Buffer> = zipped ? pipeline(response, createGunzip(), () => {}) : response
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

/**
 * One HTTP request, for those that the loop makes in every iteration: `fetch` and its streams cost more than all the
 * guards together. It follows no redirect, and the body fails once it passes the limit.
 */
export const sendRequest = (url: URL, { method, headers, body, signal }: Outgoing, megabytes: number) =>
  new Promise<Incoming>((resolve, reject) => {
    signal?.throwIfAborted()
    // Node would send it as a header, and an address is stored with its run.
    if (url.username || url.password) throw new Error('An address may not hold a login. Put that in a header.')
    const options = { method, headers: { ...USUAL_HEADERS, ...Object.fromEntries(headers) } }
    const request = (url.protocol === 'https:' ? https : http).request(url, options, (response) => {
      resolve({
        status: response.statusCode ?? 0,
        statusText: response.statusMessage ?? '',
        headers: response.headers,
        body: bodyOf(response, megabytes, signal),
        discard: () => response.destroy(),
      })
    })
    // Node's own `signal` option can raise its error on a socket that is back in the pool, where nothing catches it.
    const stop = () => request.destroy()
    signal?.addEventListener('abort', stop)
    request.on('close', () => signal?.removeEventListener('abort', stop))
    request.on('error', (error) => reject(signal?.reason ?? error))
    request.end(typeof body === 'string' ? Buffer.from(body) : body)
  })
