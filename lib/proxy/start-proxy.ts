import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { reasonOf } from '../base/input-error'
import { listen } from '../net/listen'
import { proxyFor } from '../net/proxy'
import { MAX_BODY_MEGABYTES } from './encoding'
import { forward } from './forward'
import { endToEnd, headerListOf, headerOf, labelsIn, withoutHeaders } from './headers'
import { modelRequest, wireOf } from './model-request'
import { type Meter, paidRouteOf, sendMetered } from './paid-call'
import { errorReply, respond } from './respond'
import { newSecret, startsWithSecret, withoutSecret } from './secret'
import type { Layer, OtherRequest, Reply, Send } from './send'
import { declineUpgrade, isWebSocket, tunnel } from './upgrade'
import { type BaseUrls, eachVendor, VENDOR_NAMES, VENDORS } from './vendors'

export interface ProxyOptions {
  upstreams: BaseUrls
  /** From the client's side to the provider's. */
  layers?: Layer[]
  /** These answer in the provider's place. */
  send?: Send
  sendOther?: (request: OtherRequest) => Promise<Reply>
  /** For the paid requests that no layer sees. */
  meters?: Meter[]
  host?: string
  port?: number
  /** The first part of every address. Random unless given. */
  secret?: string
  /** For a client whose address others can read: the secret begins this header's value instead, and goes no further. */
  secretHeader?: string
}

export interface RunningProxy {
  urls: BaseUrls
  loopback: boolean
  /** How many requests have come so far. */
  counts: { model: number; other: number }
  /** Cancels what is under way. */
  close: () => Promise<void>
}

const NOT_FORWARDED = /^(?:host|expect|x-turnscope-.*)$/i

function upstreamUrl(base: string, path: string, search: string): URL {
  const url = new URL(base)
  url.pathname = url.pathname.replace(/\/$/, '') + path
  if (search) url.search = url.search ? `${url.search}&${search.slice(1)}` : search
  return url
}

/** Undefined once it passes the limit. */
const readBody = (incoming: IncomingMessage) =>
  new Promise<Buffer | undefined>((resolve, reject) => {
    const chunks: Buffer[] = []
    let left = MAX_BODY_MEGABYTES * 2 ** 20
    incoming.on('data', (chunk: Buffer) => ((left -= chunk.length) < 0 ? resolve(undefined) : chunks.push(chunk)))
    incoming.on('end', () => resolve(Buffer.concat(chunks.splice(0)))).on('error', reject)
  })

export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const { upstreams, layers = [], send = forward, sendOther = forward, meters = [] } = options
  const { host = '127.0.0.1', port = 0, secret = newSecret(), secretHeader } = options
  const chain = layers.reduceRight<Send>(
    (next, layer) => layer(next),
    async (request) => request.answer ?? send(request),
  )
  const root = secretHeader ? '' : `/${encodeURIComponent(secret)}`
  const prefixes = eachVendor((vendor) => `${root}/${vendor}${VENDORS[vendor].suffix}`)
  const counts = { model: 0, other: 0 }

  function targetOf(incoming: IncomingMessage) {
    // Parsing resolves `..`, so no path leads above the upstream's base.
    const { pathname = '', search = '' } = URL.parse(incoming.url ?? '', 'http://proxy') ?? {}
    const vendor = VENDOR_NAMES.find((name) => startsWithSecret(`${pathname}/`, `${prefixes[name]}/`))
    const sent = headerListOf(incoming.rawHeaders)
    const headers = secretHeader ? withoutSecret(sent, secretHeader, secret) : sent
    if (!vendor || !headers) return undefined
    return { vendor, headers, url: upstreamUrl(upstreams[vendor], pathname.slice(prefixes[vendor].length), search) }
  }

  async function passOn(request: OtherRequest, labels: Record<string, string>): Promise<Reply> {
    const route = paidRouteOf(request)
    if (!route || meters.length === 0) return sendOther(request)
    const refusal = meters.map((meter) => meter.refusal?.()).find(Boolean)
    if (refusal) return errorReply(400, refusal)
    return sendMetered(request, sendOther, { route, url: request.url, labels, startedAt: Date.now() }, meters)
  }

  async function answer(incoming: IncomingMessage, signal: AbortSignal): Promise<Reply> {
    const target = targetOf(incoming)
    if (!target) return errorReply(404, 'this is not one of its addresses. Use a base URL exactly as it was printed.')
    // With this status Codex turns to HTTP at once. With any other it tries again for some seconds.
    if (isWebSocket(incoming)) return errorReply(426, 'it takes no WebSocket here. Use the HTTP transport.')
    const { vendor, url } = target
    const given = endToEnd(target.headers)
    const headers = withoutHeaders(given, NOT_FORWARDED)
    const addressed = { vendor, method: incoming.method ?? 'GET', url, headers, signal }
    const wire = addressed.method === 'POST' ? wireOf(vendor, url.pathname) : undefined
    const labels = labelsIn(given)
    counts[wire ? 'model' : 'other']++
    if (!wire) return passOn({ ...addressed, body: incoming }, labels)
    const body = await readBody(incoming)
    if (!body) return errorReply(413, `the request is larger than ${MAX_BODY_MEGABYTES} MB.`)
    const own = { labels, session: headerOf(given, 'x-turnscope-session') }
    return chain(modelRequest({ ...addressed, ...own, wire, body, edits: [] }))
  }

  const { server, origin, loopback } = await listen(host, port)
  server.on('request', (incoming, response) => {
    const hangUp = new AbortController()
    response.on('close', () => response.writableFinished || hangUp.abort())
    void answer(incoming, hangUp.signal)
      .catch((error: unknown) => errorReply(502, `the request could not be passed on: ${reasonOf(error)}`))
      .then((reply) => respond(response, reply, hangUp.signal))
  })
  const tunnels = new Set<Duplex>()
  server.on('upgrade', (incoming, socket, rest) => {
    const target = isWebSocket(incoming) && sendOther === forward ? targetOf(incoming) : undefined
    // Model calls over a WebSocket would pass no layer, and a tunnel would go round `HTTPS_PROXY`.
    if (!target || wireOf(target.vendor, target.url.pathname) || proxyFor(target.url)?.catch(() => {}))
      return declineUpgrade(server, incoming, socket, rest)
    counts.other++
    const call = { route: 'WebSocket', url: target.url, labels: labelsIn(target.headers), startedAt: Date.now() }
    for (const meter of meters) meter.add(call)
    tunnels.add(socket.on('close', () => tunnels.delete(socket)))
    tunnel(target.url, withoutHeaders(target.headers, NOT_FORWARDED), socket, rest)
  })
  return {
    urls: eachVendor((vendor) => origin + prefixes[vendor]),
    loopback,
    counts,
    close() {
      for (const socket of tunnels) socket.destroy()
      return new Promise((resolve) => server.close(() => resolve()).closeAllConnections())
    },
  }
}
