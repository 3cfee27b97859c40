import { type JsonObject } from '../../trace/content'
import { callsOf, type Conversation, type Message, type Reply } from '../conversation'
import { errorTextOf, isResponse, messagesIn, readResponse, readSettings } from '../exchange'
import { addRequest, addToHistory, type History, printOf } from '../history'
import { digestOf, UNIQUE_ID_LENGTH } from '../identity'
import { decoded, type Loose, objectOf, stringOf, timeOf } from '../json'
import { readMessages } from '../messages'
import { pause } from '../pause'

/** One logged call. */
export interface Exchange {
  request: JsonObject
  response?: Loose
  error?: Loose
  startedAt?: number | null
  at?: number | null
}

const MERGED =
  'One response holds several model calls. They are told apart by their order, and its usage is given to the last.'
const UNREAD =
  'Some responses are missing, or are not JSON bodies, and were left unread. Their replies are taken from the next request.'

/** Loggers keep a body as it is, as JSON text, or under `body` beside the headers. */
function bodyOf(value: Loose): Loose {
  const outer = decoded(value)
  return decoded(objectOf(outer).body ?? objectOf(outer).body_raw) ?? outer
}

export function exchangeIn(record: JsonObject): Exchange | undefined {
  if (isResponse(record) && record.role === undefined) return { request: {}, response: record }
  const sent = record.request ?? record.request_body ?? record.responses_create_params ?? record.body
  const response = bodyOf(record.response ?? record.response_body)
  const request = objectOf(sent == null ? record : bodyOf(sent))
  const isCall = messagesIn(request) === undefined ? isResponse(response) : sent != null || isResponse(response)
  if (!isCall) return undefined
  return {
    request,
    response,
    error: record.error,
    startedAt: timeOf(objectOf(sent).timestamp ?? record.start_time ?? record.startTime ?? record.timestamp),
    at: timeOf(objectOf(record.response).timestamp ?? record.end_time ?? record.endTime),
  }
}

/** How a later request shows that it follows this reply, surest first. */
function keysOf(reply: Reply, [first]: Message[]): string[] {
  const [call] = callsOf(reply)
  const said = printOf(reply)
  const opened = digestOf(`${first ? printOf(first) : ''}\n${said}`)
  const ids = !call
    ? []
    : call.id.length >= UNIQUE_ID_LENGTH
      ? [`call ${call.id}`]
      : [`${opened} ${call.id} ${call.rawArgs.slice(0, 200)}`]
  return [...ids, opened, ...(said.length > 100 ? [digestOf(said)] : [])]
}

/** Sorts logged calls into conversations, which may be interleaved. A request joins the one whose reply it repeats. */
export function newCallLog() {
  const conversations: Conversation[] = []
  const followers = new Map<string, History & { notes: string[] }>()

  async function add({ request: body, response, error, startedAt, at }: Exchange): Promise<void> {
    await pause()
    const request = { ...readSettings(body), messages: readMessages(messagesIn(body)) }
    const said = request.messages.filter(({ role }) => role !== 'system')
    const repeated = said.findLast((message) => message.role === 'model')
    const upTo = (last: Message | undefined) => digestOf([said[0], last].map((each) => each && printOf(each)).join())
    const retry = `failed ${upTo(said.at(-1))}`
    const keys = [
      retry,
      `response ${request.continues}`,
      ...(repeated ? [...keysOf(repeated, said), `unread ${upTo(said[said.indexOf(repeated) - 1])}`] : []),
    ]
    const known = keys.map((key) => followers.get(key)).find(Boolean)
    const history = known ?? { entries: [], context: [], notes: [] }
    if (!known) conversations.push(history)
    const note = (text: string) => history.notes.includes(text) || history.notes.push(text)
    followers.delete(retry)

    const { output, reply } = readResponse(response)
    if (error) reply.error = errorTextOf(error)
    reply.model ??= stringOf(body.model)
    reply.startedAt = startedAt ?? reply.startedAt
    reply.at = at ?? reply.at
    addRequest(history, {
      ...request,
      tools: request.tools ?? (said.length > 0 && !request.continues ? [] : undefined),
    })
    for (const message of output) addToHistory(history, message)

    if (output.length > 1) note(MERGED)
    if (reply.error !== undefined) return void followers.set(retry, history)
    if (reply.lacks) {
      note(UNREAD)
      followers.set(`unread ${upTo(said.at(-1))}`, history)
    }
    for (const key of [...keysOf(reply, said), ...(reply.id ? [`response ${reply.id}`] : [])])
      followers.set(key, history)
  }

  return { conversations, add }
}
