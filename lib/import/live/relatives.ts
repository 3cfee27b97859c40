import { type Json, textOf } from '../../base/content'
import { memoize } from '../../base/memoize'
import { messageText } from '../../trace/words/message-text'
import type { OpenCall } from '../build/open-calls'
import { importedCatalogOf } from '../build/setup'
import type { Message, TraceCall } from '../conversation'
import { asList, parsed } from '../json'
import { type LiveRequest, type LiveThread, waitingCalls } from './live-run'

/* What ties a request to a conversation that it does not continue, where the client does not say. */

/** A shorter text may be in any request by chance. */
const SHORTEST_QUOTE = 8
/** A shorter argument must be most of what its sub-agent is told. */
const DISTINCT_ARGUMENT = 40

export const hasTools = ({ tools }: LiveRequest): boolean => asList(tools).length > 0

const userTexts = (messages: Message[]) =>
  messages.flatMap((message) => (message.role === 'user' ? messageText(message.content) : []))

/** What the person asked last. */
export const questionIn = (messages: Message[]): string => {
  const last = messages.findLast(({ role }) => role === 'user')
  return userTexts(last ? [last] : [])[0]?.trim() ?? ''
}

const systemOf = ({ system, messages: [first] }: LiveRequest) =>
  system ?? (first?.role === 'system' ? textOf(first.content) : '')

export const hasSystemOf = (request: LiveRequest, { draft }: LiveThread): boolean =>
  draft.wanted.system.text.startsWith(systemOf(request)) &&
  Boolean(systemOf(request)) === Boolean(draft.wanted.system.text)

const toolNames = memoize((request: LiveRequest) => importedCatalogOf(request.tools ?? []).map(({ name }) => name))

export const hasToolsOf = (request: LiveRequest, { draft }: LiveThread): boolean =>
  toolNames(request).join() === draft.wanted.catalog.map(({ name }) => name).join()

const textsOfRequest = memoize(({ messages }: LiveRequest) => userTexts(messages))

/** A request for a title, a route or a summary has no tools, and repeats the conversation's question. */
export const isAbout = (side: LiveRequest, question: string): boolean =>
  question !== '' &&
  !hasTools(side) &&
  textsOfRequest(side).some((text) => (question.length < SHORTEST_QUOTE ? text === question : text.includes(question)))

const stringsIn = (value: Json | undefined): string[] =>
  typeof value === 'string'
    ? [value.trim()]
    : value && typeof value === 'object'
      ? Object.values(value).flatMap(stringsIn)
      : []

const argumentsOf = memoize(({ rawArgs }: TraceCall) => stringsIn(parsed(rawArgs)))

/** The waiting calls that have no sub-agent yet, the earliest first. */
export const freeCalls = (thread: LiveThread): OpenCall[] =>
  waitingCalls(thread)
    .filter(({ started }) => !started)
    .toReversed()

/** The call that handed this request its task, in one of its arguments. */
export function callThatAsked(request: LiveRequest, thread: LiveThread): OpenCall | undefined {
  const isTask = (argument: string) =>
    argument.length >= SHORTEST_QUOTE &&
    textsOfRequest(request).some(
      (text) => argument.length >= Math.min(DISTINCT_ARGUMENT, text.length / 2) && text.includes(argument),
    )
  return freeCalls(thread).find(({ part }) => argumentsOf(part).some(isTask))
}
