import type { Message } from '../conversation'
import { asList, type MaybeJson, objectOf } from '../json'
import { isMessage, readMessages } from '../messages/messages'
import { HIDDEN } from './values'

export const saysSomething = (message: Message) =>
  (message.role === 'model' ? message.parts : (message.content ?? [])).some(
    (part) => !('text' in part) || (part.text && !HIDDEN.has(part.text)),
  )

/** The first of the values that gives messages with anything in them. */
export function firstMessages<Value>(
  values: Iterable<Value>,
  read: (value: Value) => Message[],
): Message[] | undefined {
  for (const value of values) {
    const messages = read(value)
    if (messages.some(saysSomething)) return messages
  }
}

export const messagesOf = (value: MaybeJson, role: string): Message[] =>
  asList(value)
    .flat()
    .some(
      (member) => isMessage(member) || isMessage(objectOf(member).message ?? { content: null, ...objectOf(member) }),
    )
    ? readMessages(value, role)
    : []
