import { callsOf, type Message } from '../conversation'

const afterLastReply = (messages: Message[]) =>
  messages.slice(messages.findLastIndex(({ role }) => role === 'model') + 1)

/**
 * What is new in a request whose record lost its start or its end. Nothing else can be told from it. `keyOf` is equal
 * for equal messages.
 */
export function newInPartial(context: Message[], sent: Message[], keyOf: (message: Message) => string): Message[] {
  // The last message that was kept may have lost its content.
  const whole = sent.filter((message) => (message.role === 'model' ? message.parts : message.content)?.length)
  if (context.length === 0) return whole
  const opensAlike =
    whole.length > 1 &&
    whole.slice(0, -1).every((message, index) => {
      const known = context[index]
      return !known || keyOf(known) === keyOf(message)
    })
  if (opensAlike) return whole.slice(context.length)

  const reply = context.findLast((message) => message.role === 'model')
  const asked = (reply ? callsOf(reply) : []).map(({ id }) => id).filter(Boolean)
  const known = new Set(afterLastReply(context).map(keyOf))
  return afterLastReply(whole).filter(
    (message) =>
      !known.has(keyOf(message)) &&
      (message.role !== 'tool' || !message.id || asked.length === 0 || asked.includes(message.id)),
  )
}
