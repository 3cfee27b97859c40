import { isTooDeep } from '../base/nesting'
import { isJsonObject, type JsonObject } from '../base/content'
import type { CallPart, Usage } from './reply-schema'
import { parseJson } from '../base/json-path'

// Only the types, so that a page can use this file without loading zod.
export type * from './reply-schema'

const RARE_COUNTS = ['inputAudioTokens', 'cacheAudioTokens', 'outputAudioTokens', 'webSearches'] as const

/** The counts that few calls have, without those that are zero. */
export function rareCounts(count: (key: (typeof RARE_COUNTS)[number]) => number | null | undefined): Partial<Usage> {
  const counts: Partial<Usage> = {}
  for (const key of RARE_COUNTS) if (count(key)) counts[key] = count(key)
  return counts
}

/** A usage with each of its counts from `count`. */
export const usageFrom = (count: (key: keyof Usage) => number | null): Usage => ({
  inputTokens: count('inputTokens'),
  outputTokens: count('outputTokens'),
  cacheReadTokens: count('cacheReadTokens'),
  cacheWriteTokens: count('cacheWriteTokens'),
  cacheWrite1hTokens: count('cacheWrite1hTokens'),
  reasoningTokens: count('reasoningTokens'),
  ...rareCounts(count),
})

export const NO_USAGE = usageFrom(() => null)

/** Our own id for a call: the event that asked for it, and the place of the call among that reply's parts. */
export const callId = (replySeq: number, partIndex: number): string => `${replySeq}.${partIndex}`

/** A call's arguments, or null unless they are one complete JSON object. Providers send `` and `null` for none. */
export function argsOf(call: Pick<CallPart, 'rawArgs' | 'damage'>): JsonObject | null {
  if (call.damage === 'cut' || call.damage === 'unrecorded') return null
  const value = parseJson(call.rawArgs.trim() || '{}')
  if (value === null) return {}
  return isJsonObject(value) && !isTooDeep(value) ? value : null
}
