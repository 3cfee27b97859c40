import type { Json } from '../../base/content'
import type { OtherRequest, Wire } from '../send'
import type { Sent } from './sent'

/** A reply as it would have come unstreamed. A body that is not JSON is text. */
export interface RecordedReply {
  status: number
  body: Json
  /** What `x-should-retry` said. */
  retry?: boolean
  /** The provider broke off, or the client hung up, before the end. A replay need not make a call that was abandoned. */
  cut?: 'broken' | 'abandoned'
}

export interface RecordedCall {
  wire: Wire
  sent: Sent
  reply: RecordedReply
}

/** A request that is no model call, such as a token count or an embedding. */
export interface RecordedOther {
  route: string
  /** Of the request's body. */
  fingerprint: string
  /** The JSON of one that is paid for, such as an embedding. It is compared as a prompt is. */
  sent?: string
  reply: RecordedReply
}

/** One launch of a command, as the command saw it. */
export interface Recording {
  /** Kinds and patterns of text that may differ between runs. */
  varies: string[]
  /** Where it ran. A replay elsewhere takes its own folders for these. */
  folders?: { working: string; home: string }
  calls: RecordedCall[]
  others: RecordedOther[]
}

/** The base URL differs between a recording and its replay, so only the path's last part counts. */
export const routeOf = ({ method, vendor, url }: OtherRequest): string =>
  `${method} ${vendor} ${url.pathname.split('/').findLast(Boolean) ?? ''}`
