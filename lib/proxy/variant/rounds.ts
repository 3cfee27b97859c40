import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { setTimeout as wait } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { callsOf } from '../../import/conversation'
import { type MaybeJson, stringOf } from '../../import/json'
import { readResponse, readSettings } from '../../import/messages/exchange'
import { headerOf, withoutHeaders } from '../headers'
import type { ModelRequest, Reply, Send } from '../send'
import type { EditLog } from '../wires/edit-log'
import { FORMATS, itemsIn, resultItems, withItems } from '../wires/formats'
import { without } from '../wires/wire-format'
import { finalError } from '../wires/write-reply'
import { callShower, mapCalls, nameOfCall, partsIn } from './calls'
import { addResult, type Context, type HiddenCall } from './context'
import { isKeptUpstream, keepContinuation } from './continuation'
import { keepRounds, type Round } from './put-back'
import { type Applier, upstreamRequest } from './upstream-request'

/** How many replies in a row the proxy answers for one request. It refuses the next, and then gives up. */
export const MOST_ROUNDS = 20
const GAVE_UP = `Turnscope's proxy stopped the model, which went on with calls that the agent cannot answer after ${MOST_ROUNDS} rounds. Use a larger window.`
const CUT_SHORT = /^(?:length|max_(?:output_)?tokens|model_context_window_exceeded|content_filter|refusal)$/i
/** The client's SDK cannot retry a round that it does not know of, so this does as it would. */
const RETRY = { times: 2, firstWaitMs: 500, longestWaitMs: 60_000 }
/** A busy database may delay the end of a reply by this much. */
const STORE_WAIT_MS = 500

/** The model calls that serve one request of the client's. */
export interface Rounds {
  /** Takes a whole reply. If that only has calls for the proxy, it answers them and gives the next reply. */
  next(reply: JsonObject): Promise<Reply | undefined>
  /** Of all the replies, in the provider's own form. Undefined while there was only one. */
  usage(): MaybeJson
}

function added(a: MaybeJson, b: MaybeJson): Json {
  if (typeof a === 'number' && typeof b === 'number') return a + b
  if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b]
  if (!isJsonObject(a) || !isJsonObject(b)) return b ?? a ?? null
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, added(a[key], b[key])]))
}

async function sendWithRetries(send: Send, request: ModelRequest): Promise<Reply> {
  for (let tries = 0; ; tries++) {
    const reply = await send(request)
    const { status, headers } = reply
    const mayPass =
      (status === 408 || status === 429 || status >= 500) && headerOf(headers, 'x-should-retry') !== 'false'
    const asked = Number(headerOf(headers, 'retry-after')) * 1000
    const ms = asked >= 0 ? asked : RETRY.firstWaitMs * 2 ** tries
    if (!mayPass || tries === RETRY.times || ms > RETRY.longestWaitMs) return reply
    await buffer(Readable.from(reply.body))
    await wait(ms, undefined, { signal: request.signal })
  }
}

/** OpenAI cannot take back reasoning that it has neither stored nor encrypted, nor the ids that it tied to that. */
function returnable(items: JsonObject[], { store }: JsonObject): JsonObject[] {
  const isLost = (item: JsonObject) => item.type === 'reasoning' && !item.encrypted_content && !item.content
  return store === false && items.some(isLost)
    ? items.filter((item) => !isLost(item)).map((item) => without(item, 'id'))
    : items
}

interface Options extends Applier {
  send: Send
  log: EditLog
  /** Whether the client is sent the text of every round, and not only the last. */
  showsAll: boolean
}

export function newRounds(request: ModelRequest, first: Context, options: Options): Rounds {
  const { wire } = request
  const { plan, log, send, showsAll } = options
  const given = request.json() ?? {}
  const rounds: (Round & { reply: JsonObject })[] = []
  let context = first

  function readRound(reply: JsonObject) {
    const { reply: read } = readResponse(reply)
    const items = FORMATS[wire].itemsOf(reply)
    const parts = partsIn(items, (part) => nameOfCall(part) !== undefined)
    // The Responses API has calls of other types, such as `shell_call`, which are never hidden.
    const calls = callsOf(read)
    const named = calls.filter(({ name }) => parts.some((part) => nameOfCall(part) === name))
    const hidden = named.flatMap(({ id, name, rawArgs }, place): HiddenCall[] => {
      const kind = name !== plan.reader?.name ? 'withdrawn' : rounds.length < MOST_ROUNDS ? 'fetch' : 'limit'
      const custom = parts[place]?.type === 'custom_tool_call'
      return plan.isHidden(name) ? [{ id, name, rawArgs, place, kind, custom }] : []
    })
    const own = calls.filter(({ name }) => !plan.isHidden(name))
    if (!CUT_SHORT.test(read.finish ?? '')) return { items: returnable(items, given), hidden, own }
    return { items: mapCalls(items, (call) => (plan.isHidden(nameOfCall(call) ?? '') ? [] : call)), hidden: [], own }
  }

  /** The context after a round that the proxy answers. */
  function after({ items, hidden }: Round, reply: JsonObject): Context {
    const { body } = context
    const results = resultItems(
      wire,
      hidden.map((call) => addResult(wire, context, call)),
    )
    if (!isKeptUpstream(wire, body) || !readSettings(body).continues)
      return { ...context, body: withItems(wire, body, [...itemsIn(wire, body), ...items, ...results]) }
    const previous = body.previous_response_id ? { previous_response_id: stringOf(reply.id) } : undefined
    return { ...context, body: { ...body, ...previous, input: results } }
  }

  async function keep(own: { id: string; name: string }[], unanswered: HiddenCall[]): Promise<void> {
    const writes: Promise<void>[] = []
    if (
      rounds.some(({ hidden }) => hidden.length > 0) &&
      !(isKeptUpstream(wire, given) && readSettings(given).continues)
    ) {
      const shown = rounds
        .slice(showsAll ? 0 : -1)
        .flatMap(({ reply }) => mapCalls(FORMATS[wire].itemsOf(reply), callShower(plan)))
      writes.push(
        keepRounds(
          log,
          wire,
          given,
          shown,
          rounds.map(({ items, hidden }) => ({ items, hidden })),
        ),
      )
    }
    if (isKeptUpstream(wire, given)) {
      const ids = rounds.map(({ reply }) => stringOf(reply.id))
      const calls = own.flatMap(({ id, name }) =>
        isDeepStrictEqual(plan.policyOf(plan.ownNames.get(name) ?? name), plan.policyOf('')) ? [] : { id, name },
      )
      writes.push(
        keepContinuation(log, given, ids, { last: ids.at(-1) ?? '', calls, unanswered, withheld: context.withheld }),
      )
    }
    if (writes.length > 0) await Promise.race([Promise.all(writes), wait(STORE_WAIT_MS, undefined, { ref: false })])
  }

  return {
    async next(reply) {
      const { own, ...round } = readRound(reply)
      rounds.push({ ...round, reply })
      if (reply.error) return undefined
      if (own.length > 0 || round.hidden.length === 0) return void (await keep(own, round.hidden))
      if (rounds.length > MOST_ROUNDS + 1) return finalError(wire, GAVE_UP)
      context = after(round, reply)
      const headers = withoutHeaders(request.headers, /^idempotency-key$/i)
      return sendWithRetries(send, await upstreamRequest({ ...request, headers, answer: undefined }, context, options))
    },
    usage: () =>
      rounds.length > 1 ? rounds.map(({ reply }) => reply.usage ?? reply.usageMetadata).reduce(added) : undefined,
  }
}
