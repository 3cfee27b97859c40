import http from 'node:http'
import https from 'node:https'
import { urlToHttpOptions } from 'node:url'
import type { Proxy } from '../net/open-proxy'
import { proxyFor } from '../net/proxy'
import { endToEnd, type HeaderList, headerListOf, headerOf, withoutHeaders } from './headers'
import type { ModelRequest, OtherRequest, Reply } from './send'

type Outgoing = ModelRequest | OtherRequest

function headersOf({ url, headers, body }: Outgoing): HeaderList {
  const host: HeaderList = [['Host', url.host]]
  if (url.username && !headerOf(headers, 'authorization'))
    host.push(['Authorization', `Basic ${Buffer.from(urlToHttpOptions(url).auth ?? '').toString('base64')}`])
  if (!Buffer.isBuffer(body)) return [...host, ...headers]
  return [...host, ...withoutHeaders(headers, /^content-length$/i), ['Content-Length', String(body.length)]]
}

const sendDirectly = (request: Outgoing) =>
  new Promise<Reply>((resolve, reject) => {
    const { url, method, body, signal } = request
    const sent = (url.protocol === 'https:' ? https : http).request(url, { method, headers: headersOf(request).flat() })
    sent.on('response', (received) =>
      resolve({
        status: received.statusCode ?? 502,
        statusText: received.statusMessage,
        headers: endToEnd(headerListOf(received.rawHeaders)),
        body: received,
      }),
    )
    const stop = () => sent.destroy()
    signal.addEventListener('abort', stop)
    sent.on('close', () => signal.removeEventListener('abort', stop))
    sent.on('error', reject)
    if (Buffer.isBuffer(body)) sent.end(body)
    else body.pipe(sent)
  })

async function sendThrough({ agent, explain }: Proxy, request: Outgoing): Promise<Reply> {
  const { url, method, body, signal } = request
  const path = url.pathname + url.search
  const received = await agent
    .request({ origin: url.origin, path, method, headers: headersOf(request).flat(), body, signal })
    .catch((error: unknown) => Promise.reject(explain(error)))
  const headers = Object.entries(received.headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): HeaderList[number] => [name, value]),
  )
  const { statusCode: status, statusText } = received
  return { status, statusText, headers: endToEnd(headers), body: received.body.on('error', () => {}) }
}

/** Sends the bytes as they are, by way of `HTTPS_PROXY` if that is set. It follows no redirect. */
export async function forward(request: Outgoing): Promise<Reply> {
  request.signal.throwIfAborted()
  const proxy = proxyFor(request.url)
  return proxy ? sendThrough(await proxy, request) : sendDirectly(request)
}
