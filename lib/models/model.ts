import type { JsonObject } from '../base/content'
import type { Context } from '../trace/context'
import type { ModelError, ReplyPart, Usage } from '../trace/reply'
import type { ServiceTier } from '../scenario/model'

export interface Delta {
  kind: 'text' | 'reasoning'
  text: string
}

export interface ModelRequest {
  context: Context
  /** What the turn's budgets leave for output. The lower of this and the model's own limit applies. */
  maxOutputTokens?: number
  /** A limit is sent even where the model's own is not known, at the risk of a shorter reply than it could give. */
  isLimitFirm?: boolean
  signal: AbortSignal
  onDelta: (delta: Delta) => void
}

/** On an error, `parts` holds whatever had arrived. */
export type ModelResult = {
  parts: ReplyPart[]
  usage: Usage | null
  raw: JsonObject
  tier?: ServiceTier
  chargedUsd?: number
} & ({ finish: 'stop' | 'length' | 'refusal' } | { error: ModelError })

/** One attempt at one model call. It never retries and never throws, and it returns soon after `signal` aborts. */
export type Model = (request: ModelRequest) => Promise<ModelResult>

const RETRIES = 2
const FIRST_BACKOFF_MS = 500
export const LONGEST_WAIT_MS = 60_000

/** How long to wait before asking again after `tries` earlier failures. Undefined to give up. */
export function retryDelay(error: ModelError, tries: number, retries = RETRIES): number | undefined {
  const ms = error.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** tries
  return error.retryable && tries < retries && ms <= LONGEST_WAIT_MS ? ms : undefined
}
