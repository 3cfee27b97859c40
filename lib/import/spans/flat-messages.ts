import type { Json } from '../../base/content'
import type { Message } from '../conversation'
import { joinReplies } from '../messages/exchange'
import { asList } from '../json'
import { addMessage } from '../messages/messages'
import { keysOf, pathOf, type Span, unflatten } from './span'
import { messagesOf } from './values'

const PREFIX = 'llm.input_messages.'

const placeOf = (key: string) => Number(pathOf(key)[2])

/** The request that was read last. Messages are never changed once read, so the next may share them. */
let last: { keys: string[]; values: (Json | undefined)[]; messages: Message[]; lastPlace: number } | undefined

/**
 * The messages that OpenInference flattens into a span's attributes. A request that begins with all of the one before
 * it is read only from there on, since reading each one whole would take most of the time of a long trace.
 */
export function flatMessagesOf({ attributes }: Span): Message[] {
  const keys = keysOf(attributes).filter((key) => key.startsWith(PREFIX))
  if (keys.length === 0) return []
  const values = keys.map((key) => attributes[key])
  const before = last
  const added = keys.slice(before?.keys.length)
  const goesOn =
    before?.keys.every((key, index) => key === keys[index] && before.values[index] === values[index]) &&
    added.every((key) => placeOf(key) > before.lastPlace)

  const read = before && goesOn ? [...before.messages] : messagesOf(unflatten(attributes, PREFIX, keys), 'user')
  if (goesOn) for (const message of asList(unflatten(attributes, PREFIX, added))) addMessage(read, message)
  const messages = joinReplies(read)
  const lastPlace = keys.reduce((highest, key) => Math.max(highest, placeOf(key)), 0)
  // A reply at the end may yet be merged with the next message.
  const isSettled = messages.length > 0 && messages.at(-1)?.role !== 'model'
  last = isSettled ? { keys, values, messages, lastPlace } : undefined
  return [...messages]
}
