import type { Usage } from './reply'
import { at } from './json-path'

/** The API that a model speaks. */
export type Wire = 'scripted' | 'responses' | 'chat' | 'anthropic' | 'gemini'

/** A larger count is garbage, and its cost could overflow. */
const MOST_TOKENS = 1e12

const plus = (count: number | null, ...more: (number | null)[]) =>
  count === null ? null : more.reduce<number>((sum, other) => sum + (other ?? 0), count)

/** Reads a provider's usage object. The packages' own reading turns a missing count into 0 and drops the one-hour split. */
export function usageOf(wire: Wire, reported: unknown): Usage | null {
  const count = (...path: string[]) => {
    const value = at(reported, ...path)
    return typeof value === 'number' && value >= 0 && value < MOST_TOKENS ? value : null
  }
  const usage = wire === 'anthropic' ? anthropic(count) : wire === 'gemini' ? gemini(count) : openai(count, wire)
  // Some servers send zeros when they did not count, and no real call has no input.
  return usage.inputTokens || usage.outputTokens ? usage : null
}

type Count = (...path: string[]) => number | null

function anthropic(count: Count): Usage {
  const cacheReadTokens = count('cache_read_input_tokens')
  const cacheWriteTokens = count('cache_creation_input_tokens')
  return {
    inputTokens: plus(count('input_tokens'), cacheReadTokens, cacheWriteTokens),
    outputTokens: count('output_tokens'),
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: count('cache_creation', 'ephemeral_1h_input_tokens'),
    reasoningTokens: count('output_tokens_details', 'thinking_tokens'),
  }
}

/** Gemini leaves out a count that is zero. */
function gemini(count: Count): Usage {
  const reasoningTokens = count('thoughtsTokenCount') ?? 0
  return {
    inputTokens: plus(count('promptTokenCount'), count('toolUsePromptTokenCount')),
    outputTokens: plus(reasoningTokens, count('candidatesTokenCount')),
    cacheReadTokens: count('cachedContentTokenCount') ?? 0,
    cacheWriteTokens: 0,
    cacheWrite1hTokens: 0,
    reasoningTokens,
  }
}

function openai(count: Count, wire: Wire): Usage {
  const [input, output] = wire === 'chat' ? ['prompt_tokens', 'completion_tokens'] : ['input_tokens', 'output_tokens']
  return {
    inputTokens: count(input),
    outputTokens: count(output),
    cacheReadTokens: count(`${input}_details`, 'cached_tokens') ?? count('prompt_cache_hit_tokens'),
    cacheWriteTokens: count(`${input}_details`, 'cache_write_tokens'),
    cacheWrite1hTokens: null,
    reasoningTokens: count(`${output}_details`, 'reasoning_tokens'),
  }
}

/** The usage of a reply that took two requests. */
export function addUsage(first: Usage | null, second: Usage | null): Usage | null {
  if (!first || !second) return first ?? second
  const sum = (key: keyof Usage) => plus(first[key], second[key]) ?? second[key]
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    cacheWrite1hTokens: sum('cacheWrite1hTokens'),
    reasoningTokens: sum('reasoningTokens'),
  }
}
