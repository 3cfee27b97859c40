import { z } from 'zod'
import type { JsonObject } from '../../base/content'
import type { TraceCall } from '../../import/conversation'
import type { Wire } from '../send'
import { FORMATS } from '../wires/formats'

/** A call that the proxy answers itself, and that the client never sees. */
export const HiddenCall = z.object({
  id: z.string(),
  name: z.string(),
  rawArgs: z.string(),
  /** Among the calls of its reply. */
  place: z.int(),
  /** It is a fetch, a call past the limit of rounds, or a call of a tool that the variant has taken away. */
  kind: z.enum(['fetch', 'limit', 'withdrawn']),
  /** In the Responses API, the result of a tool that takes free text has a type of its own. */
  custom: z.boolean(),
})
export type HiddenCall = z.infer<typeof HiddenCall>

/** What the model is to be sent, before any policy: the client's request with the hidden calls in their places. */
export interface Context {
  body: JsonObject
  /** By the part or message that holds its result, which is still empty. */
  hidden: Map<JsonObject, HiddenCall>
  /** The calls that `body` answers without holding them, because the provider keeps the history. */
  earlier: TraceCall[]
  /** Of each paged result in the provider's history: its handle, and the key of its text in the edit log. */
  withheld: Record<string, string>
}

/** The empty result of a hidden call, which is noted in the context. */
export function addResult(wire: Wire, { hidden }: Context, call: HiddenCall): JsonObject {
  const empty = FORMATS[wire].resultOf({ type: 'call', ...call })
  const result = call.custom ? { ...empty, type: 'custom_tool_call_output' } : empty
  hidden.set(result, call)
  return result
}
