import type { JsonObject } from '../../../base/content'
import type { Reply } from '../../conversation'
import { numberOf } from '../../json'
import { billingOfRow } from './billing'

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
