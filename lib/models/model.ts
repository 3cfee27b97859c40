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
