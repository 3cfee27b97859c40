import { rareCounts, type Usage, usageFrom } from './reply'
import { at } from '../base/json-path'

/** The API that a model speaks. */
export type Wire = 'scripted' | 'responses' | 'chat' | 'anthropic' | 'gemini'

/** A larger count is garbage, and its cost could overflow. */
const MOST_TOKENS = 1e12

const plus = (count: number | null, ...more: (number | null)[]) =>
  count === null ? null : more.reduce<number>((sum, other) => sum + (other ?? 0), count)

/** Reads a provider's usage object. The packages' own reading turns a missing count into 0 and drops the one-hour split. */
export function usageOf(wire: Wire, reported: unknown): Usage | null {
  const count: Count = (...path) => {
    const value = at(reported, ...path)
    return typeof value === 'number' && value >= 0 && value < MOST_TOKENS ? value : null
  }
  const usage = wire === 'anthropic' ? anthropic(count) : wire === 'gemini' ? gemini(count) : openai(count, wire)
  // Some servers send zeros when they did not count, and no real call has no input.
  if (!usage.inputTokens && !usage.outputTokens) return null
  const geminiAudio = (name: string) => {
    const details = at(reported, name)
    const index = Array.isArray(details) ? details.findIndex((each) => at(each, 'modality') === 'AUDIO') : -1
    return count(name, index, 'tokenCount') ?? count(name, index, 'token_count')
  }
  const [input, output] = wire === 'chat' ? ['prompt', 'completion'] : ['input', 'output']
  const rare = {
    inputAudioTokens: count(`${input}_tokens_details`, 'audio_tokens') ?? geminiAudio('promptTokensDetails'),
    cacheAudioTokens: geminiAudio('cacheTokensDetails'),
    outputAudioTokens: count(`${output}_tokens_details`, 'audio_tokens') ?? geminiAudio('candidatesTokensDetails'),
    webSearches: count('server_tool_use', 'web_search_requests'),
  }
  return { ...usage, ...rareCounts((key) => rare[key]) }
}

type Count = (...path: (string | number)[]) => number | null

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
  const detail = (...path: string[]) => count(`${input}_details`, ...path)
  // Gateways and other vendors each add names of their own, often beside a 0 under another.
  const first = (...counts: (number | null)[]) => counts.find(Boolean) ?? counts.find((each) => each !== null) ?? null
  const usage = {
    inputTokens: count(input),
    outputTokens: count(output),
    cacheReadTokens: first(
      detail('cached_tokens'),
      ...['prompt_cache_hit_tokens', 'cache_read_input_tokens', 'cached_tokens'].map((name) => count(name)),
    ),
    cacheWriteTokens: first(
      ...['cache_write_tokens', 'cache_creation_tokens', 'cache_creation_input_tokens'].map((name) => detail(name)),
      count('cache_creation_input_tokens'),
      count('cache_write_input_tokens'),
    ),
    cacheWrite1hTokens: first(
      detail('cache_creation_token_details', 'ephemeral_1h_input_tokens'),
      count('cache_creation', 'ephemeral_1h_input_tokens'),
    ),
    reasoningTokens: first(count(`${output}_details`, 'reasoning_tokens'), count('reasoning_tokens')),
  }
  return withAllCounted(usage, count('total_tokens'))
}

/** Some servers count reasoning beside the output, or the cache beside the input. Their total, or the sizes, show it. */
function withAllCounted(usage: Usage, total: number | null): Usage {
  const { inputTokens: input, outputTokens: output, reasoningTokens: reasoning } = usage
  if (input === null || output === null) return usage
  const read = usage.cacheReadTokens ?? 0
  const written = usage.cacheWriteTokens ?? 0
  const extra = (total ?? 0) - input - output
  if (extra > 0 && extra === reasoning) return { ...usage, outputTokens: output + extra }
  if (extra > 0 && (extra === read + written || extra === written)) return { ...usage, inputTokens: input + extra }
  // Gemini's OpenAI-compatible route shows its thinking nowhere but in the total.
  if (extra > 0 && !reasoning) return { ...usage, outputTokens: output + extra, reasoningTokens: extra }
  if (read + written > input) return { ...usage, inputTokens: input + written + (read > input ? read : 0) }
  return usage
}

/** The usage of a reply that took two requests. */
export function addUsage(first: Usage | null, second: Usage | null): Usage | null {
  if (!first || !second) return first ?? second
  return usageFrom((key) => plus(first[key] ?? null, second[key] ?? null) ?? second[key] ?? null)
}
