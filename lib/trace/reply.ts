import { isTooDeep } from '../base/nesting'
import { isJsonObject, type Json, type JsonObject } from '../base/content'
import type { CallPart, Usage } from './reply-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './reply-schema'

export const NO_USAGE: Usage = {
  inputTokens: null,
  outputTokens: null,
  cacheReadTokens: null,
  cacheWriteTokens: null,
  cacheWrite1hTokens: null,
  reasoningTokens: null,
}

/** Our own id for a call: the event that asked for it, and the place of the call among that reply's parts. */
export const callId = (replySeq: number, partIndex: number): string => `${replySeq}.${partIndex}`

/** A call's arguments, or null unless they are one complete JSON object. Providers send `` and `null` for none. */
export function argsOf(call: Pick<CallPart, 'rawArgs' | 'damage'>): JsonObject | null {
  if (call.damage === 'cut' || call.damage === 'unrecorded') return null
  try {
    const value: Json = JSON.parse(call.rawArgs.trim() || '{}') ?? {}
    return isJsonObject(value) && !isTooDeep(value) ? value : null
  } catch {
    return null
  }
}
