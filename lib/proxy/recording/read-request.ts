import { type JsonObject, textContent } from '../../base/content'
import { pause } from '../../base/pause'
import type { LiveRequest } from '../../import/live/live-run'
import { newBodyReader, READ_STRETCH_MS, withoutSecrets } from '../../import/live/pieces'
import { bodyOf, requestOf } from '../../import/live/request-of'
import type { Message } from '../../import/conversation'
import { UnreadableError } from '../../import/unreadable-error'
import { removeSecrets, type SecretFilter } from '../../redaction/secrets'
import { tierIn } from '../../trace/charge-of'
import { decodeBody, encodingOf } from '../encoding'
import type { Edit, ModelRequest } from '../send'
import { modelOf } from '../wires/setup'
import { storedUrlOf } from './credentials'
import { sessionOf } from './session'

/** Only a result that is new can be marked, and those follow the last reply. */
function replacedIn(messages: Message[], edits: Edit[], filter: SecretFilter): LiveRequest['replaced'] {
  const lastReply = messages.findLastIndex(({ role }) => role === 'model')
  const results = messages.flatMap((message, place) => (message.role === 'tool' ? { message, place } : []))
  return new Map(
    results.flatMap(({ message, place }, index) => {
      const own = place > lastReply ? edits.filter(({ call }) => call === message.id || call === index) : []
      // The outermost layer had the agent's own result.
      const whole = own[0] && textContent(removeSecrets(own[0].result, filter).value)
      return whole ? [[message, { whole, edited: own.some(({ by }) => by === 'person') }] as const] : []
    }),
  )
}

export type RequestReader = (request: ModelRequest, filter: SecretFilter, at: number) => Promise<LiveRequest>

/** `storedItem` gives an earlier reply's item by its id. The reader throws `UnreadableError`. */
export function newRequestReader(storedItem?: (id: string) => JsonObject | undefined): RequestReader {
  const readBody = newBodyReader()
  return async (request, filter, at) => {
    const { headers, url, edits, labels, stop, holds } = request
    const bytes = decodeBody(headers, request.body)
    if (!bytes)
      throw new UnreadableError(`its body is in the encoding ${encodingOf(headers)}, which cannot be read here.`)
    const pieces = await withoutSecrets(readBody(bytes), filter)
    await pause(READ_STRETCH_MS)
    const body = bodyOf(pieces)
    const read = requestOf(body, storedItem)
    const said = { url: storedUrlOf(url), labels, stop, model: modelOf({ ...request, json: () => body }) }
    return {
      ...read,
      ...removeSecrets(said, filter).value,
      ...sessionOf(request, body),
      tier: tierIn(body),
      replaced: edits.length > 0 ? replacedIn(read.messages, edits, filter) : undefined,
      pieces,
      holds,
      at,
    }
  }
}
