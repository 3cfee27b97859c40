import type { Readable } from 'node:stream'
import type { JsonObject } from '../base/content'
import type { StopReason } from '../trace/events'
import type { HeaderList } from './headers'
import type { Vendor } from './vendors'

export type Wire = 'chat' | 'responses' | 'anthropic' | 'gemini'

interface Addressed {
  vendor: Vendor
  method: string
  /** Where it goes upstream. The query may hold a key. */
  url: URL
  /** The client's own, key included, without those of its connection. */
  headers: HeaderList
  /** Aborted when the client hangs up. */
  signal: AbortSignal
}

/** Anything but a model call, such as a token count, a list of models or an upload. No layer sees it. */
export interface OtherRequest extends Addressed {
  body: Readable
}

/** An observation that a layer put in place of the agent's result. */
export interface Edit {
  /** The tool call's id. Where the format gives none, its position among the request's tool results, from 0. */
  call: string | number
  /** What the agent sent. */
  result: string
  by: 'person' | 'policy'
}

export interface Stop {
  reason: StopReason
  message?: string
}

/** One call of a model. To change its body use `withJson`, and for any other field a spread. */
export interface ModelRequest extends Addressed {
  wire: Wire
  body: Buffer
  /** The body, parsed on first use and shared, so do not change it. Undefined unless it is a JSON object. */
  json: () => JsonObject | undefined
  /** Whether the client asked for a stream. It may parse the body. */
  isStreamed: () => boolean
  /** From the headers `x-turnscope-label` and `x-turnscope-session`, which go no further. */
  labels: Record<string, string>
  session?: string
  /** What outer layers changed, for the run to mark. */
  edits: Edit[]
  /** A person's reply. Pass the request on with it: it is recorded as theirs, and comes back with nothing sent upstream. */
  answer?: Reply
  /** Beside an `answer` that is an error: the run records what is new in the request and this stop, and no model call. */
  stop?: Stop
  /** Its `answer` takes the place of the reply that this request was already given, which the client never got. */
  overrules?: boolean
  /** How many holds the proxy has had so far. Time in which an exchange was held is no tool's. */
  holds?: number
}

export interface Reply {
  status: number
  statusText?: string
  headers: HeaderList
  /** The bytes as they come, still in their `content-encoding`. Read it once. It throws if the connection breaks. */
  body: AsyncIterable<Buffer> | Iterable<Buffer>
}

export type Send = (request: ModelRequest) => Promise<Reply>
export type Layer = (next: Send) => Send
