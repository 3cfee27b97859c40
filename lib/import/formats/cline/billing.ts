import type { JsonObject } from '../../../base/content'
import { bucketUsage } from '../../messages/bucket-usage'
import type { Reply } from '../../conversation'
import { decoded, type MaybeJson, numberOf, objectOf, stringOf, timeOf } from '../../json'

type Billing = Pick<Reply, 'usage' | 'costUsd' | 'chargedUsd'>

const count = (value: MaybeJson) => numberOf(value) ?? 0
const providerOf = ({ modelInfo }: JsonObject) =>
  stringOf(objectOf(modelInfo).providerId ?? objectOf(modelInfo).provider)
export const modelOf = ({ modelInfo }: JsonObject): string =>
  stringOf(objectOf(modelInfo).modelId ?? objectOf(modelInfo).id)

/** For these providers Cline passes on a count of input that includes the cache. */
const COUNTS_CACHE_TWICE = /^(openai|litellm|requesty|lmstudio|hicap|oca|xai|zai|qwen|doubao|fireworks)$/

function billingOf(
  owner: JsonObject,
  counts: Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'cost', MaybeJson>,
  holdsCache = false,
): Billing {
  const provider = providerOf(owner)
  const uncached = count(counts.input) - count(counts.cacheRead) - count(counts.cacheWrite)
  const isWhole = (holdsCache || COUNTS_CACHE_TWICE.test(provider)) && uncached >= 0
  const usage = bucketUsage(isWhole ? { ...counts, input: uncached } : counts)
  // These gateways answer with what they charged.
  const key = /^(cline|openrouter)$/.test(provider) ? 'chargedUsd' : 'costUsd'
  return { usage, [key]: usage && numberOf(counts.cost) }
}

/** From a row of `ui_messages.json`. Roo Code and Kilo Code, which name the protocol, count the cache into the input. */
export function billingOfRow(row: JsonObject): Billing & Pick<Reply, 'startedAt'> {
  const { tokensIn, tokensOut, cacheReads, cacheWrites, cost, apiProtocol } = objectOf(decoded(row.text))
  const counts = { input: tokensIn, output: tokensOut, cacheRead: cacheReads, cacheWrite: cacheWrites, cost }
  return { ...billingOf(row, counts, Boolean(apiProtocol)), startedAt: timeOf(row.ts) }
}

const CACHE_LIFE_MS = 5 * 60_000
const cachedIn = ({ metrics }: JsonObject) => count(objectOf(objectOf(metrics).tokens).cached)

/** Whether its count of cached tokens holds reads and writes together. Only Claude's writes cost extra. */
export const hasMixedCache = (message: JsonObject): boolean => cachedIn(message) > 0 && /claude/i.test(modelOf(message))

/** From a reply of the history. Of a mixed count, what the reply `before` it had cached is taken to be read. */
export function billingOfMessage(message: JsonObject, before: JsonObject): Billing {
  const { tokens, cost, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = objectOf(message.metrics)
  if (!tokens)
    return billingOf(
      message,
      { input: inputTokens, output: outputTokens, cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens, cost },
      true,
    )
  const cached = cachedIn(message)
  const isWarm = count(message.ts) - count(before.ts) < CACHE_LIFE_MS && cachedIn(before) <= cached
  const cacheRead = !hasMixedCache(message) ? cached : isWarm ? cachedIn(before) : 0
  const { prompt, completion } = objectOf(tokens)
  return billingOf(message, { input: prompt, output: completion, cacheRead, cacheWrite: cached - cacheRead, cost })
}

/** The rows of `ui_messages.json` that have usage: a request, a sub-agent's calls, and calls that a checkpoint undid. */
const BILLED = new Set<unknown>(['api_req_started', 'subagent_usage', 'deleted_api_reqs'])

/**
 * The request that each reply of the history answered. Cline notes the history's length when a request starts, and
 * Roo Code the time of each message. Files with neither are paired in order.
 */
export function requestsOf(history: JsonObject[], rows: JsonObject[]): Map<JsonObject, JsonObject> {
  const replies = history.filter(({ role, isSummary }) => role === 'assistant' && !isSummary)
  const paired = new Map<JsonObject, JsonObject>()
  let next = 0
  for (const row of rows.filter(({ say }) => say === 'api_req_started')) {
    const { conversationHistoryIndex: index, ts } = row
    while ((numberOf(replies[next]?.ts) ?? Infinity) < (numberOf(ts) ?? 0)) next++
    const reply =
      typeof index === 'number'
        ? history.slice(index + 1, index + 3).find(({ role }) => role === 'assistant')
        : replies[replies[next]?.ts ? next : next++]
    if (reply) paired.set(reply, row)
  }
  return paired
}

/** What was paid for and has no reply in the history. A row may sum many calls, so it keeps the cost that it states. */
export function sideCallsOf(rows: JsonObject[], paired: Set<JsonObject>): Reply[] {
  return rows
    .filter((row) => BILLED.has(row.say) && !paired.has(row))
    .map((row): Reply => ({
      role: 'model',
      agent: {},
      parts: [],
      unrecorded: 'content',
      finish: 'stop',
      ...billingOfRow(row),
    }))
    .filter(({ usage }) => usage)
}
