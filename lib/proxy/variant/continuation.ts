import { z } from 'zod'
import type { JsonObject } from '../../base/content'
import { conversationIn, readSettings } from '../../import/messages/exchange'
import { callOf } from '../../import/messages/messages'
import type { Wire } from '../send'
import type { EditLog } from '../wires/edit-log'
import { keyOf } from '../wires/history'
import { inputOf } from '../wires/responses'
import { addResult, type Context, HiddenCall } from './context'

/* With `previous_response_id` or `conversation`, a request holds only what is new, so the proxy keeps what it needs of the rest. */

const Continuation = z.object({
  /** The id of the last round. A stream gives the client that of the first. */
  last: z.string(),
  /** The calls that the client is to answer, where the tool has a policy of its own. */
  calls: z.array(z.object({ id: z.string(), name: z.string() })),
  /** The hidden calls beside those. */
  unanswered: z.array(HiddenCall),
  withheld: z.record(z.string(), z.string()),
})
export type Continuation = z.infer<typeof Continuation>

const keyAfter = (id: string) => keyOf('after', id)

/** Whether the provider keeps this exchange, so that the next request may hold only what is new. */
export const isKeptUpstream = (wire: Wire, body: JsonObject): boolean =>
  wire === 'responses' && (body.store !== false || conversationIn(body) !== '')

/** `ids` are those of the rounds. */
export async function keepContinuation(
  log: EditLog,
  body: JsonObject,
  ids: string[],
  kept: Continuation,
): Promise<void> {
  const conversation = conversationIn(body)
  const isNeeded = ids.length > 1 || [kept.calls, kept.unanswered, Object.keys(kept.withheld)].flat().length > 0
  const names = conversation ? [conversation] : isNeeded ? new Set([ids[0] ?? '', kept.last]) : []
  await Promise.all([...names].map((name) => log.write(keyAfter(name), kept)))
}

/** A request's context, with what was kept of the reply that it continues. */
export async function contextOf(log: EditLog, wire: Wire, body: JsonObject): Promise<Context> {
  const context: Context = { body, hidden: new Map(), earlier: [], withheld: {} }
  const { continues } = readSettings(body)
  const [found] = continues ? (await log.read([keyAfter(continues)])).values() : []
  if (!found) return context
  const { last, calls, unanswered, withheld } = Continuation.parse(found)
  const results = unanswered.map((call) => addResult(wire, context, call))
  const previous = body.previous_response_id ? { previous_response_id: last } : undefined
  const isSame = results.length === 0 && (!previous || continues === last)
  return {
    ...context,
    body: isSame ? body : { ...body, ...previous, input: [...results, ...inputOf(body)] },
    earlier: calls.map(({ id, name }) => callOf(id, name, '')),
    withheld,
  }
}
