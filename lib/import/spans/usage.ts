import { NO_USAGE, rareCounts, type Usage, usageFrom } from '../../trace/reply'
import { decoded, numberOf, objectOf } from '../json'
import { type Field, isClaudeCode } from './conventions'
import type { Span } from './span'
import { factOf } from './values'

/** Langfuse's buckets are meant not to overlap, but some integrations count the cache twice. The total tells which. */
function bucketsOf({ attributes }: Span): Usage | null {
  const buckets = Object.entries(objectOf(decoded(attributes['langfuse.observation.usage_details'])))
  const count = (pattern: RegExp) =>
    numberOf(buckets.find(([name, value]) => pattern.test(name) && numberOf(value) !== null)?.[1])
  const input = count(/^(input|prompt)(_tokens)?$/)
  const output = count(/^(output|completion)(_tokens)?$/)
  if (!input && !output) return null
  const cacheReadTokens = count(/cache_?read|cached/)
  const cacheWriteTokens = count(/cache_?(creation|write)/)
  const reasoningTokens = count(/reasoning/)
  const cache = (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0)
  const outside = (count(/^total(_tokens)?$/) ?? Infinity) - (input ?? 0) - (output ?? 0)
  const addsCache = outside >= cache && (outside !== reasoningTokens || cache > (input ?? 0))
  const addsReasoning = outside - (addsCache ? cache : 0) >= (reasoningTokens ?? 0)
  return {
    ...NO_USAGE,
    inputTokens: input === null ? null : input + (addsCache ? cache : 0),
    outputTokens: output === null ? null : output + (addsReasoning ? (reasoningTokens ?? 0) : 0),
    cacheReadTokens,
    cacheWriteTokens,
    reasoningTokens,
  }
}

export function spanUsageOf(span: Span): Usage | null {
  const count = (field: Field) => numberOf(factOf(span, field))
  const input = count('inputTokens')
  const output = count('outputTokens')
  if (!input && !output) return bucketsOf(span)
  const cacheReadTokens = count('cacheReadTokens')
  const cacheWriteTokens = count('cacheWriteTokens')
  const reasoningTokens = count('reasoningTokens')
  const cache = (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0)
  // Some instrumentations pass on Anthropic's input, which leaves the cache out, or Gemini's output, which leaves thinking out.
  const outside = (count('totalTokens') ?? 0) - (input ?? 0) - (output ?? 0)
  const whole = (given: number | null, part: number, isOutside = false) =>
    given !== null && (isOutside || part > given || part === outside) ? given + part : given
  const isClaude = isClaudeCode(span.name) && 'input_tokens' in span.attributes
  return {
    inputTokens: whole(input, cache, isClaude),
    outputTokens: whole(output, reasoningTokens ?? 0),
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: isClaude && span.attributes.cache_ttl === '1h' ? cacheWriteTokens : count('cacheWrite1hTokens'),
    reasoningTokens,
    ...rareCounts(count),
  }
}

/** The first of several records of one call. Another that agrees with it may add details. */
export function mergedUsage(records: (Usage | null | undefined)[]): Usage | null {
  const [first, ...others] = records.flatMap((usage) => usage ?? [])
  if (!first) return null
  const agreeing = [first, ...others.filter(({ inputTokens }) => inputTokens === first.inputTokens)]
  const detail = (key: keyof Usage) => agreeing.find((usage) => typeof usage[key] === 'number')?.[key] ?? null
  return { ...usageFrom(detail), outputTokens: first.outputTokens }
}
