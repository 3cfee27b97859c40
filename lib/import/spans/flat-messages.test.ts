import fc from 'fast-check'
import { expect, test } from 'vitest'
import { joinReplies } from '../messages/exchange'
import { flatMessagesOf } from './request-of'
import { attributeOf } from './span'
import { messagesOf } from './values'

const attribute = fc.oneof(
  fc.tuple(fc.constant('role'), fc.constantFrom('user', 'assistant', 'model', 'tool', 'system')),
  fc.tuple(fc.constant('content'), fc.constantFrom('a', 'b')),
  fc.tuple(fc.constant('tool_calls.0.tool_call.function.name'), fc.constant('read')),
)
/** Each attribute belongs to the message before it, or begins the next. */
const attributes = fc.array(fc.tuple(fc.boolean(), attribute), { maxLength: 30 }).map((list) => {
  let place = 0
  return list.map(([begins, [name, value]]) => [`llm.input_messages.${(place += +begins)}.message.${name}`, value])
})

test('a request reads the same whatever was read before it, and leaves that as it was', () => {
  const property = fc.property(attributes, fc.array(fc.nat(30), { minLength: 2 }), (all, lengths) => {
    const spans = lengths.map((length) => ({ attributes: Object.fromEntries(all.slice(0, length)) }))
    const alone = spans.map((span) => joinReplies(messagesOf(attributeOf(span, 'llm.input_messages.'), 'user')))
    expect(spans.map(flatMessagesOf)).toEqual(alone)
  })
  fc.assert(property, { seed: 3, numRuns: 300 })
})
