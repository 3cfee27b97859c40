import { groupBy } from '../../base/sum'
import { type Content, type Json, textOf } from '../../base/content'
import { type Agent, callsOf, type Entry, type Message, type Reply } from '../conversation'
import { joinReplies, type Request } from '../messages/exchange'
import { newInPartial } from './partial-request'
import { memoize } from '../../base/memoize'

/** One thread of a source in which each request repeats its whole context. */
export interface History {
  /** The conversation's entries, which this thread appends to. */
  entries: Entry[]
  agent?: Agent
  /** What the last request held, and its reply. */
  context: Message[]
  setup?: Pick<Request, 'system'> & { tools?: string }
  /** How many replies joined the context with no record of their call. */
  missingCalls?: number
}

/** Equal for one message as a response gave it and as a later request repeats it. Ids and argument text are not. */
export function contentKeyOf(message: Message): string {
  if (message.role !== 'model') return `${message.role} ${textOf(message.content ?? [])}`
  const names = callsOf(message).flatMap((call) => (call.inText ? [] : call.name))
  return `model ${names.join()} ${textOf(message.parts).replace(/\s+/g, '')}`
}

const contentKeys = new WeakMap<Message, string>()
const knownKey = memoize(contentKeyOf, contentKeys)

/** Tool spans and later requests add to a reply and its calls. The messages of requests are shared, and stay as they are. */
const copyOfParts = ({ parts }: Reply) => parts.map((part) => (part.type === 'call' ? { ...part } : part))

/** A response's record can lack calls, or everything, that the next request shows. */
function fillIn(known: Reply, repeated: Reply): void {
  if (known.parts.length === 0 && repeated.parts.length > 0)
    Object.assign(known, { parts: copyOfParts(repeated), unrecorded: undefined })
  else if (callsOf(known).length === 0) for (const call of callsOf(repeated)) known.parts.push({ ...call })
}

/** Matches `sent` against the context for as long as they differ only by dropped or replaced messages. */
function align(context: Message[], sent: Message[], changes: Map<Entry, Content | null>) {
  let places: Map<string, [number, Message][]> | undefined
  const placeOf = (message: Message | undefined, from: number) => {
    places ??= groupBy([...context.entries()].toReversed(), ([, each]) => knownKey(each))
    const found = (message && places.get(knownKey(message))) ?? []
    while (found.length > 0 && (found.at(-1)?.[0] ?? 0) < from) found.pop()
    return found.at(-1)?.[0]
  }

  const kept: Message[] = []
  let next = 0
  let count = 0
  for (const [index, message] of sent.entries()) {
    // A result follows its call, even where the record of the request leaves that out.
    const asking = context[next]
    if (message.role === 'tool' && asking?.role === 'model' && next === context.length - 1) {
      kept.push(asking)
      next++
    }
    const known = context[next]
    if (!known) break
    let place = knownKey(known) === knownKey(message) ? next : placeOf(message, next)
    // Frameworks rewrite replies and mask observations. Any other new text is an edit only if what follows is the same.
    const isRewritten = place === undefined && known.role === message.role
    if (
      isRewritten &&
      ((index > 0 && (known.role === 'model' || known.role === 'tool')) ||
        placeOf(sent[index + 1], next + 1) !== undefined)
    ) {
      place = next
      if (known.role === 'model' && message.role === 'model') fillIn(known, message)
      else if (message.role !== 'model') changes.set(known, message.content ?? [])
      contentKeys.set(known, knownKey(message))
    }
    if (place === undefined) break
    for (; next <= place; next++) {
      const passed = context[next]
      if (passed && next < place) changes.set(passed, null)
      else if (passed) kept.push(passed)
    }
    count++
  }
  for (const message of context.slice(next)) changes.set(message, null)
  return { kept, added: sent.slice(count) }
}

/** Adds a copy of the message, and gives it. */
export function addToHistory<Added extends Message>(history: History, message: Added): Added {
  const copy = { agent: history.agent, ...message }
  if (copy.role === 'model') copy.parts = copyOfParts(copy)
  contentKeys.set(copy, knownKey(message))
  history.entries.push(copy)
  if (copy.role !== 'model' || copy.error === undefined) history.context.push(copy)
  return copy
}

const textOfList = memoize((tools: Json[]) => JSON.stringify(tools))
const textOfTools = (tools?: Json) => (Array.isArray(tools) ? textOfList(tools) : JSON.stringify(tools))

/** Adds only what differs from the request before, so that nothing is counted twice. */
export function addRequest(history: History, request: Request, at: number | null = null): void {
  const { entries, agent } = history
  const given = joinReplies(request.messages ?? [])
  const leading = given.findIndex(({ role }) => role !== 'system')
  const sent = leading < 0 ? [] : given.slice(leading)
  const prompts = given
    .slice(0, given.length - sent.length)
    .map((each) => ('content' in each ? textOf(each.content ?? []) : ''))
  if (request.system && !prompts.includes(request.system)) prompts.unshift(request.system)

  const onlyAdds = request.partial || request.continues !== undefined || sent.length === 0 || sent[0]?.role === 'tool'
  // A partial record may have lost some of the prompt or the tools too.
  const known = request.partial ? history.setup : undefined
  const system = known?.system || (prompts.length > 0 ? prompts.join('\n\n') : onlyAdds ? history.setup?.system : '')
  const setup = { system, tools: known?.tools ?? textOfTools(request.tools) }
  if (setup.system !== history.setup?.system || setup.tools !== history.setup?.tools)
    entries.push({
      role: 'setup',
      agent,
      system,
      tools: request.tools ?? (history.setup?.tools && !onlyAdds ? [] : undefined),
    })
  history.setup = setup

  const changes = new Map<Entry, Content | null>()
  const { kept, added } = onlyAdds
    ? { kept: history.context, added: request.partial ? newInPartial(history.context, sent, knownKey) : sent }
    : align(history.context, sent, changes)
  const isUnedited = kept.length > 0 && changes.size === 0
  history.context = kept
  if (changes.size > 0) entries.push({ role: 'edit', agent, at, changes })
  const lastReply = added.findLastIndex(({ role }) => role === 'model')
  for (const [index, message] of added.entries()) {
    const copy = addToHistory(history, message)
    copy.copied = index <= lastReply
    if (copy.role !== 'tool') copy.at = at
    if (copy.role === 'model' && isUnedited) history.missingCalls = (history.missingCalls ?? 0) + 1
  }
}
