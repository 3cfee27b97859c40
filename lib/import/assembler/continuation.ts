import { memoize } from '../../base/memoize'
import { textOf } from '../../base/content'
import { callsOf, type Message, type Reply } from '../conversation'
import { contentKeyOf } from './history'
import { digestOf, UNIQUE_ID_LENGTH } from '../identity'
import { canonical } from '../json'
import type { Exchange } from './span-record'

/*
 * How one exchange is known to continue another. The earlier one offers keys, and the later one asks for keys. Both are
 * worked out from the exchange alone, so they can be stored and matched in any order of arrival.
 */

/**
 * The surest first.
 * - `response`: it names the response that it goes on from.
 * - `retry`: it sends again what a failed call sent.
 * - `exact`: it repeats the other's system prompt, context and reply, down to the arguments of calls.
 * - `call`: it repeats the id of the reply's call.
 * - `unread`: it repeats the context of a call whose reply is not recorded.
 * - `prefix`: it repeats the other's context and reply, under another system prompt or with calls written anew.
 * - `reply`: it repeats the reply, in a context that was masked, cut or summarised.
 * - `gap`: it repeats the other's context and reply, and then replies whose own calls are missing.
 */
export const CLUES = ['response', 'retry', 'exact', 'call', 'unread', 'prefix', 'reply', 'gap'] as const
export type Clue = (typeof CLUES)[number]

export interface Ask {
  clue: Clue
  key: string
}

/** Weak clues, which a trace that arrives later may override. */
export const isGuess = (clue: Clue): boolean => clue === 'prefix' || clue === 'reply' || clue === 'gap'

/** How many calls in a row may be missing from a conversation that is still joined. */
const LONGEST_GAP = 3
/** A reply this long is unlikely to appear in two unrelated conversations. */
const DISTINCT_REPLY = 100

const memoizedDigest = (textOf: (message: Message) => string) =>
  memoize((message: Message) => digestOf(textOf(message)))

const digestOfContent = memoizedDigest(contentKeyOf)
const digestOfCalls = memoizedDigest((message) =>
  message.role === 'model'
    ? callsOf(message)
        .map(({ id, rawArgs }) => callKey(id).join() + canonical(rawArgs))
        .join()
    : '',
)

const saidIn = ({ context = [] }: Exchange) => context.filter(({ role }) => role !== 'system')
const prefixKey = (messages: Message[]) => digestOf(messages.map(digestOfContent).join(''))
export const callKey = (id: string): string[] => (id.length >= UNIQUE_ID_LENGTH ? [`call ${id}`] : [])

/** The keys of a context that ends in a reply. */
function keysAfter({ setup, context = [] }: Exchange, before: Message[], reply: Reply): Ask[] {
  const said = [...before, reply]
  const prefix = prefixKey(said)
  const system = context[0]?.role === 'system' ? digestOfContent(context[0]) : setup.system
  return [
    { clue: 'exact', key: `exact ${digestOf(`${prefix} ${said.map(digestOfCalls).join('')} ${system}`)}` },
    ...callKey(callsOf(reply)[0]?.id ?? '').map((key): Ask => ({ clue: 'call', key })),
    { clue: 'prefix', key: `prefix ${prefix}` },
    { clue: 'reply', key: `reply ${digestOfContent(reply)}` },
  ]
}

export function asksOf(exchange: Exchange): Ask[] {
  const said = saidIn(exchange)
  const asks: Ask[] = exchange.continues ? [{ clue: 'response', key: `response ${exchange.continues}` }] : []
  if (said.length > 0) asks.push({ clue: 'retry', key: `failed ${prefixKey(said)}` })
  let seen = 0
  for (let index = said.length - 1; index >= 0 && seen <= LONGEST_GAP; index--) {
    const reply = said[index]
    if (reply?.role !== 'model') continue
    const before = said.slice(0, index)
    if (seen++ > 0) asks.push({ clue: 'gap', key: `prefix ${prefixKey([...before, reply])}` })
    else asks.push(...keysAfter(exchange, before, reply), { clue: 'unread', key: `unread ${prefixKey(before)}` })
  }
  return asks
}

export function offersOf(exchange: Exchange): string[] {
  const { reply, before = [] } = exchange
  const said = saidIn(exchange)
  // A failed call does not advance its conversation.
  if (reply.error !== undefined) return asksOf(exchange).flatMap(({ clue, key }) => (clue === 'gap' ? [] : key))
  const named = [...(reply.id ? [`response ${reply.id}`] : []), ...callsOf(reply).flatMap(({ id }) => callKey(id))]
  if (reply.unrecorded) return said.length > 0 ? [...named, `unread ${prefixKey(said)}`] : named
  const keys = keysAfter(exchange, [...said, ...before], reply)
  // A request may end with the start of its reply, and the next one then holds the two as one message.
  const prefill = said.at(-1)
  if (prefill?.role === 'model')
    keys.push(...keysAfter(exchange, said.slice(0, -1), { ...reply, parts: [...prefill.parts, ...reply.parts] }))
  return [...new Set([...named, ...keys.map(({ key }) => key)])]
}

/**
 * Whether `later`, which repeats the reply of `earlier`, holds an edited form of its context. Observations may differ,
 * and messages may be gone or shortened. One that is new, such as a summary, needs a reply that is distinct.
 */
export function isEditedForm(earlier: Exchange, later: Exchange): boolean {
  const known = saidIn(earlier)
  const knownDigests = new Set(known.map(digestOfContent))
  const said = saidIn(later)
  const textIn = (message: Message | undefined) => (message?.role === 'user' ? textOf(message.content) : '')
  const question = textIn(known.findLast(({ role }) => role === 'user'))
  const lastReply = said.findLastIndex(({ role }) => role === 'model')
  const repeated = said.slice(0, Math.max(0, lastReply))
  // An example in a prompt may have the same answer, but to another question.
  const asked = known.at(-1)
  const askedAgain = repeated.at(-1)
  const isOtherQuestion = asked?.role === 'user' && askedAgain && digestOfContent(asked) !== digestOfContent(askedAgain)
  if (isOtherQuestion && knownDigests.has(digestOfContent(askedAgain))) return false
  const spoken = repeated.filter(({ role }) => role !== 'tool')
  const strange = spoken.filter(
    (message) =>
      !knownDigests.has(digestOfContent(message)) && !(textIn(message) && question.includes(textIn(message))),
  )
  return textOf(earlier.reply.parts).length > DISTINCT_REPLY
    ? strange.length <= 1
    : strange.length === 0 && spoken.length > 0
}
