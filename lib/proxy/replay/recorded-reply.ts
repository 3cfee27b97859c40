import { isJsonObject, type Json, written } from '../../base/content'
import { objectOf, parsed } from '../../import/json'
import { CUT_OFF, plainBodyOf } from '../../import/streams/fold-stream'
import { bodyText } from '../encoding'
import { type HeaderList, headerOf } from '../headers'
import { type Heard, HUNG_UP } from '../recording/read-reply'
import type { ModelRequest, Reply } from '../send'
import { without } from '../wires/wire-format'
import { eventText, writeReply } from '../wires/write-reply'
import type { RecordedReply } from './recording'

export const UNANSWERED: RecordedReply = { status: 499, body: '', cut: 'abandoned' }

/** A reply of the Responses API repeats these from its request. */
const ECHOED = ['instructions', 'tools']

/** A stream is folded into one body, so that it is short, and a secret that came in pieces is whole when it is looked for. */
export function recordedReply({ head, chunks, failure }: Heard, request?: ModelRequest): RecordedReply {
  const cut = failure === HUNG_UP || (!head && !failure) ? 'abandoned' : 'broken'
  if (!head) return cut === 'abandoned' ? UNANSWERED : { status: 502, body: { error: { message: failure ?? '' } } }
  const { status, headers } = head
  const text = bodyText(headers, chunks)
  const body = (status === 200 && request?.isStreamed() ? plainBodyOf(text) : parsed(text)) ?? text
  const said = headerOf(headers, 'x-should-retry')
  const retry = said === undefined ? undefined : said === 'true'
  // A client may hang up once it has the last event, so only the body tells whether a reply is whole.
  if (!isJsonObject(body))
    return { status, retry, body, cut: status === 200 && request && typeof body === 'string' ? cut : undefined }
  const isCut = objectOf(body.error).message === CUT_OFF
  const left = [...(isCut ? ['error'] : []), ...(request?.wire === 'responses' ? ECHOED : [])]
  return { status, retry, body: without(body, ...left), cut: isCut ? cut : undefined }
}

export function plainReply({ status, body, retry }: RecordedReply): Reply {
  const headers: HeaderList = [['content-type', typeof body === 'string' ? 'text/plain' : 'application/json']]
  // The SDKs retry as they did when this was recorded, but need not wait.
  if (status >= 400) headers.push(['retry-after-ms', '1'])
  if (retry !== undefined) headers.push(['x-should-retry', String(retry)])
  return { status, headers, body: [Buffer.from(written(body))] }
}

function* brokenOff(): Generator<Buffer> {
  yield Buffer.from(' ')
  throw new Error('The recorded reply broke off here.')
}

/** A recorded reply in the form that this request asks for, streamed or not. */
export function replyTo(request: ModelRequest, reply: RecordedReply): Reply {
  const { status, body, cut } = reply
  const headers: HeaderList = [['content-type', request.isStreamed() ? 'text/event-stream' : 'application/json']]
  if (cut === 'broken') return { status, headers, body: brokenOff() }
  if (status !== 200 || !isJsonObject(body)) return plainReply(reply)
  if (body.error && body.status !== 'failed' && request.isStreamed())
    return { status, headers, body: [Buffer.from(eventText(request.wire, { type: 'error', error: body.error }))] }
  const { instructions = null, tools = [] } = request.json() ?? {}
  const echoed: Record<string, Json> = request.wire === 'responses' ? { instructions, tools } : {}
  return writeReply(request, { ...body, ...echoed })
}
