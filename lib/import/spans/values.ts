import { asList, type MaybeJson, objectOf } from '../json'
import { claudeCodeConvention, type Field, isClaudeCode, namesOf } from './conventions'
import { attributeOf, type Span } from './span'
import type { Message } from '../conversation'
import { isMessage, readMessages } from '../messages/messages'
import { memoize } from '../../base/memoize'

/** What OpenInference, Claude Code and ADK write in place of content that is turned off. */
export const HIDDEN: ReadonlySet<MaybeJson> = new Set(['__REDACTED__', '<REDACTED>', '<elided>'])

/** With content turned off, an older ADK writes an empty object for a tool's arguments and for its result. */
const isHidden = ({ attributes }: Span, value: MaybeJson) =>
  HIDDEN.has(value) || (value === '{}' && attributes['gcp.vertex.agent.tool_response'] === '{}')

const sharedNamesOf = memoize(namesOf, new Map())

/** All that a span gives for a field, the likeliest first. */
export function* valuesOf(span: Span, field: Field): Generator<MaybeJson> {
  const shared = sharedNamesOf(field)
  const own = isClaudeCode(span.name) && claudeCodeConvention.fields[field]
  for (const name of own ? [...own, ...shared] : shared) {
    const value = attributeOf(span, name)
    if (value !== undefined && !isHidden(span, value)) yield value
  }
}

export function factOf(span: Span, field: Field): MaybeJson {
  for (const value of valuesOf(span, field)) return value
}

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
