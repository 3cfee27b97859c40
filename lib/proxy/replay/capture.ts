import { createHash } from 'node:crypto'
import { PassThrough, pipeline } from 'node:stream'
import stringify from 'safe-stable-stringify'
import { parseJson } from '../../base/json-path'
import { memoize } from '../../base/memoize'
import { bodyText } from '../encoding'
import { forward } from '../forward'
import { headerOf } from '../headers'
import { paidRouteOf } from '../paid-call'
import { keysOf } from '../recording/credentials'
import { overhear } from '../recording/overhear'
import type { Heard } from '../recording/read-reply'
import type { Layer, ModelRequest, OtherRequest, Reply } from '../send'
import { recordedReply } from './recorded-reply'
import { type RecordedCall, type RecordedOther, type Recording, routeOf } from './recording'
import { type Sent, sentOf } from './sent'

export interface Capture {
  /** Put it first, so that it sees what the command sends and is given, whatever a variant or a person changes further on. */
  layer: Layer
  sendOther: (request: OtherRequest) => Promise<Reply>
  /** Those that requests carried, to be left out of the file. */
  keys: () => string[]
  /** What has passed so far, with its secrets, and how many model calls could not be read. */
  taken: () => Pick<Recording, 'calls' | 'others'> & { unread: number }
}

/** Gives what has flowed through the request's body by the time that it is called. */
export function watchBody(request: OtherRequest): () => Omit<RecordedOther, 'reply'> {
  const { body, headers } = request
  const hash = createHash('sha256')
  const chunks: Buffer[] = []
  const isCompared = paidRouteOf(request) && !/multipart/i.test(headerOf(headers, 'content-type') ?? '')
  body.on('data', (chunk: Buffer) => {
    hash.update(chunk)
    if (isCompared) chunks.push(chunk)
  })
  return () => ({
    route: routeOf(request),
    fingerprint: hash.copy().digest('hex').slice(0, 20),
    sent: stringify(parseJson(bodyText(headers, chunks))),
  })
}

export function startCapture(): Capture {
  const keys = new Set<string>()
  const noteKeys = (request: ModelRequest | OtherRequest) => keysOf(request).forEach((key) => keys.add(key))
  const calls: (() => RecordedCall | undefined)[] = []
  const others: (() => RecordedOther)[] = []
  // Each request repeats the one before it, so memory holds each text once.
  const shared = memoize((text: string) => text, new Map<string, string>())
  const catalogs = memoize((text: string): Sent['tools'] => JSON.parse(text), new Map<string, Sent['tools']>())

  function callOf(request: ModelRequest, heard: Heard): RecordedCall | undefined {
    try {
      const read = sentOf(request)
      if (!read) return undefined
      for (const message of read.messages) message.text = shared(message.text)
      const sent = { ...read, system: shared(read.system), tools: catalogs(JSON.stringify(read.tools)) }
      return { wire: request.wire, sent, reply: recordedReply(heard, request) }
    } catch {
      return undefined
    }
  }

  const settle = (place: number, call: RecordedCall | undefined) => (calls[place] = () => call)
  const layer: Layer = (next) => (request) => {
    noteKeys(request)
    const heard: Heard = { chunks: [] }
    const place = calls.push(() => callOf(request, heard)) - 1
    // It is read after the reply's end has been passed on.
    return overhear(request, next, heard, () => setImmediate(() => settle(place, callOf(request, heard))))
  }

  async function sendOther(request: OtherRequest): Promise<Reply> {
    noteKeys(request)
    const body = pipeline(request.body, new PassThrough(), () => {})
    const watched = watchBody(request)
    const reply = await forward({ ...request, body })
    // Anything else is a download or a stream.
    if (!/json/.test(headerOf(reply.headers, 'content-type') ?? '')) return reply
    const heard: Heard = { chunks: [] }
    others.push(() => ({ ...watched(), reply: recordedReply(heard) }))
    return overhear(
      request,
      async () => reply,
      heard,
      () => {},
    )
  }

  function taken() {
    const readable = calls.flatMap((call) => call() ?? [])
    return { calls: readable, others: others.map((other) => other()), unread: calls.length - readable.length }
  }
  return { layer, sendOther, taken, keys: () => [...keys] }
}
