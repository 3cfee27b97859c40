import type { Usage } from '../../trace/reply'
import { type MaybeJson, numberOf } from '../json'

type Buckets = Partial<
  Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h' | 'reasoning', MaybeJson>
>

/** Usage from counts in which `input` leaves the cache out and `output` includes reasoning. Zeros mean not counted. */
export function bucketUsage({ input, output, cacheRead, cacheWrite, cacheWrite1h, reasoning }: Buckets): Usage | null {
  const cacheReadTokens = numberOf(cacheRead)
  const cacheWriteTokens = numberOf(cacheWrite)
  const outputTokens = numberOf(output)
  const inputTokens = (numberOf(input) ?? 0) + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0)
  if (!inputTokens && !outputTokens) return null
  return {
    inputTokens: inputTokens || null,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: numberOf(cacheWrite1h),
    reasoningTokens: numberOf(reasoning),
  }
}
