import { createHash } from 'node:crypto'
import { pipeline, Transform } from 'node:stream'
import { reasonOf } from '../../base/input-error'
import { memoize } from '../../base/memoize'
import { forward } from '../forward'
import { headerOf } from '../headers'
import { keysOf } from '../recording/credentials'
import type { Layer, ModelRequest, OtherRequest, Reply } from '../send'
import { readReply } from './recorded-reply'
import { type RecordedCall, type RecordedOther, type RecordedReply, type Recording, routeOf } from './recording'
import { type Sent, sentOf } from './sent'

/** Of a reply that is no model call. A larger one is a download, and is left out. */
const MAX_OTHER_BYTES = 20e6

export const bodyHash = () => createHash('sha256')
export const fingerprintOf = (hash: ReturnType<typeof bodyHash>): string => hash.digest('hex').slice(0, 20)

/** Passes the reply on as it comes, and gives all its bytes to `onEnd`, however it ends. */
function watched(reply: Reply, onEnd: (bytes: Buffer, isWhole: boolean) => void): Reply {
  async function* body() {
    const chunks: Buffer[] = []
    let isWhole = false
    try {
      for await (const chunk of reply.body) {
        chunks.push(chunk)
        yield chunk
      }
      isWhole = true
    } finally {
      onEnd(Buffer.concat(chunks), isWhole)
    }
  }
  return { ...reply, body: body() }
}

export interface Capture {
  /** Put it first, so that it sees what the command sends and is given, whatever a variant or a person changes further on. */
  layer: Layer
  sendOther: (request: OtherRequest) => Promise<Reply>
  /** Those that requests carried, to be left out of the file. */
  keys: () => string[]
  /** What has passed so far, with its secrets, and how many model calls could not be read. */
  taken(): Pick<Recording, 'calls' | 'others'> & { unread: number }
}

export function startCapture(): Capture {
  const keys = new Set<string>()
  const noteKeys = (request: ModelRequest | OtherRequest) => keysOf(request).forEach((key) => keys.add(key))
  const calls: (() => RecordedCall | undefined)[] = []
  const others: RecordedOther[] = []
  // Each request repeats the one before it, so memory holds each text once.
  const shared = memoize((text: string) => text, new Map<string, string>())
  const catalogs = memoize((text: string): Sent['tools'] => JSON.parse(text), new Map<string, Sent['tools']>())
  function read(request: ModelRequest): Sent | undefined {
    const sent = sentOf(request)
    if (!sent) return undefined
    for (const message of sent.messages) message.text = shared(message.text)
    return { ...sent, system: shared(sent.system), tools: catalogs(JSON.stringify(sent.tools)) }
  }

  const layer: Layer = (next) => async (request) => {
    noteKeys(request)
    const callOf = (reply: () => RecordedReply) => {
      try {
        const sent = read(request)
        return sent && { wire: request.wire, sent, reply: reply() }
      } catch {
        return undefined
      }
    }
    const unanswered = (): RecordedReply => ({ status: 499, body: '', cut: 'abandoned' })
    const place = calls.push(() => callOf(unanswered)) - 1
    const settle = (reply: () => RecordedReply) => {
      calls[place] = () => callOf(reply)
      // The reply's end is passed on first.
      setImmediate(() => {
        const call = callOf(reply)
        calls[place] = () => call
      })
    }
    const reply = await next(request).catch((error: unknown) => {
      const failed = { status: 502, body: { error: { message: reasonOf(error) } } }
      settle(request.signal.aborted ? unanswered : () => failed)
      throw error
    })
    return watched(reply, (bytes, isWhole) => {
      const cut = request.signal.aborted ? 'abandoned' : 'broken'
      settle(() => {
        const got = readReply(reply, bytes, request)
        // A client may hang up once it has the last event, so a body that reads as whole is whole.
        return got.cut || (!isWhole && typeof got.body === 'string') ? { ...got, cut } : got
      })
    })
  }

  async function sendOther(request: OtherRequest): Promise<Reply> {
    noteKeys(request)
    const hash = bodyHash()
    const tap = new Transform({ transform: (chunk: Buffer, _, done) => done(null, (hash.update(chunk), chunk)) })
    const reply = await forward({ ...request, body: pipeline(request.body, tap, () => {}) })
    const size = Number(headerOf(reply.headers, 'content-length') ?? 0)
    if (!/json/.test(headerOf(reply.headers, 'content-type') ?? '') || size > MAX_OTHER_BYTES) return reply
    return watched(reply, (bytes, isWhole) => {
      if (isWhole)
        others.push({
          route: routeOf(request),
          fingerprint: fingerprintOf(hash.copy()),
          reply: readReply(reply, bytes),
        })
    })
  }

  function taken() {
    const readable = calls.flatMap((call) => call() ?? [])
    return { calls: readable, others, unread: calls.length - readable.length }
  }
  return { layer, sendOther, taken, keys: () => [...keys] }
}
