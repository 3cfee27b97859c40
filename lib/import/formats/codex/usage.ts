import { formatCount } from '../../../base/format'
import type { JsonObject } from '../../../base/content'
import { NO_USAGE, type Usage, usageFrom } from '../../../trace/reply'
import { type Reply, sideCall } from '../../conversation'
import { type MaybeJson, numberOf, objectOf, stringOf } from '../../json'
import type { Rollout } from './rollout'

function usageIn(value: MaybeJson): Usage {
  const counts = objectOf(value)
  return {
    ...NO_USAGE,
    inputTokens: numberOf(counts.input_tokens),
    outputTokens: numberOf(counts.output_tokens),
    cacheReadTokens: numberOf(counts.cached_input_tokens),
    cacheWriteTokens: numberOf(counts.cache_write_input_tokens),
    reasoningTokens: numberOf(counts.reasoning_output_tokens),
  }
}

const isSame = (a: Usage, b: Usage | undefined) => a.inputTokens === b?.inputTokens && a.outputTokens === b.outputTokens

export const settingsOf = ({ model, turnTier, threadTier }: Rollout) => ({ model, tier: turnTier ?? threadTier })

/** A call that was paid for and left no item, such as the one that writes a summary. */
function addUsageOnlyCall(rollout: Rollout, known: Partial<Reply>): void {
  rollout.entries.push(...sideCall({ ...settingsOf(rollout), ...known }))
}

/** Usage that came early and found no items belongs to a call that left none. */
export function settleUsage(rollout: Rollout): void {
  if (rollout.early) addUsageOnlyCall(rollout, { usage: rollout.early, at: rollout.entries.at(-1)?.at })
  rollout.early = undefined
}

/** A record follows its call's items. It is the only trace of the call that compacts the context. */
export function addRecord(rollout: Rollout, record: JsonObject, at: number | null): void {
  const usage = usageIn(record.usage)
  if (rollout.replaying || !usage.inputTokens) return
  rollout.recorded = usage
  const { model, tier } = settingsOf(rollout)
  const known = {
    usage,
    id: stringOf(record.response_id) || undefined,
    model: stringOf(record.model) || model,
    tier: stringOf(record.service_tier) || tier,
  }
  if (rollout.awaitingUsage) Object.assign(rollout.awaitingUsage, known)
  else addUsageOnlyCall(rollout, { at, ...known })
  rollout.open = rollout.awaitingUsage = undefined
}

/** The event repeats, so it stands for a call only when the running total has changed. */
export function addCount(rollout: Rollout, info: JsonObject): void {
  const total = usageIn(info.total_token_usage ?? info.last_token_usage)
  const before = rollout.spent
  if (total.inputTokens === null || isSame(total, before)) return
  rollout.spent = total
  const growth = usageFrom((key) => (total[key] ?? null) && (total[key] ?? 0) - (before[key] ?? 0))
  const usage = info.last_token_usage ? usageIn(info.last_token_usage) : growth
  if (rollout.replaying || !usage.inputTokens) return
  if (isSame(usage, rollout.recorded)) return void (rollout.recorded = undefined)
  if (info.total_token_usage && (before.inputTokens !== null || !rollout.isFork))
    rollout.unexplained += Math.max(0, (growth.inputTokens ?? 0) - usage.inputTokens)
  if (rollout.awaitingUsage) rollout.awaitingUsage.usage = usage
  else {
    settleUsage(rollout)
    rollout.early = usage
  }
  rollout.open = rollout.awaitingUsage = undefined
}

export function closeUsage(rollout: Rollout): void {
  settleUsage(rollout)
  if (rollout.unexplained > 0)
    rollout.notes.push(
      `The file’s running total includes ${formatCount(rollout.unexplained)} input tokens of calls that it does not hold. They are not in this bill.`,
    )
}
