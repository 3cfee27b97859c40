import { sumOf } from '../../../base/sum'
import type { JsonObject } from '../../../base/content'
import { addUsage } from '../../../trace/usage-of'
import { readUsage } from '../../messages/exchange'
import { numberOf, objectOf } from '../../json'
import type { SessionLog } from './log'

const CAPS = { error_max_turns: 'iteration-cap', error_max_budget_usd: 'cost-cap' } as const

/** `modelUsage` in the form of the API's usage. It covers the whole session, with the calls that have no row. */
function sessionUsageOf({ modelUsage }: JsonObject) {
  const sum = (key: string) => sumOf(Object.values(objectOf(modelUsage)), (each) => numberOf(objectOf(each)[key]) ?? 0)
  return readUsage({
    input_tokens: sum('inputTokens'),
    output_tokens: sum('outputTokens'),
    cache_read_input_tokens: sum('cacheReadInputTokens'),
    cache_creation_input_tokens: sum('cacheCreationInputTokens'),
  })
}

/** Reads a session's `cost-state` row, or a stream's `result`, whose `usage` is of the main thread's last turn. */
export function addTotal(line: JsonObject, log: SessionLog): void {
  const session = sessionUsageOf(line)
  const turn = readUsage(line.usage)
  const turns = addUsage(log.total?.mainThread ? log.total.usage : null, turn)
  const usage = turns ?? session
  if (usage) log.total = { usage, costUsd: null, mainThread: turns !== null }

  const stated = session ?? turns
  const costUsd = numberOf(line.totalCostUSD ?? line.total_cost_usd)
  if (stated || costUsd)
    log.links.total = { input: stated?.inputTokens ?? null, output: stated?.outputTokens ?? null, costUsd }
  for (const [subtype, reason] of Object.entries(CAPS))
    if (line.subtype === subtype) log.entries.push({ role: 'stop', reason })
}
