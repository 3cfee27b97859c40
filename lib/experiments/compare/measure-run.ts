import { type Bill, billOf } from '../../cost/bill'
import { sumOf } from '../../base/sum'
import { answerOf } from '../../trace/answer'
import type { Call, Run, Thread } from '../../trace/run'
import type { Cost } from '../attempt'
import { type GradedRun, writesOutside } from './comparison'

const MOST_KEPT_TEXT = 500

/** A call can read from the cache no more than the one before it sent and got, unless another run left it there. */
function borrowedIn({ calls }: Bill): Cost {
  const sent = new Map<Thread, number>()
  const reads = calls.map(({ entry: { decision }, zones, tokens: all }) => {
    const { thread } = decision.iteration.turn
    const tokens = Math.max(0, zones.read.tokens - (sent.get(thread) ?? 0))
    sent.set(thread, Math.max(all, sent.get(thread) ?? 0))
    const fresh = decision.model.choice.cache ? zones.write : zones.plain
    return { tokens, usd: tokens * (fresh.rate - zones.read.rate) }
  })
  return { tokens: sumOf(reads, ({ tokens }) => tokens), costUsd: sumOf(reads, ({ usd }) => usd) }
}

/** All that a report needs of a run, taken from its bill. */
export function measureRun(id: string, run: Run): Omit<GradedRun, 'passed' | 'checks'> {
  const bill = billOf(run)
  const { turns, setup } = run.main
  const last = turns.at(-1)
  const toolsThat = (holds: (call: Call) => unknown) => [
    ...new Set([...run.calls.values()].filter(holds).map(({ request }) => request.name)),
  ]
  const dropped = run.decisions.filter(({ ended }) => ended?.unmetered).length || undefined
  // A turn's own count has the estimate of a request that was stopped in flight, where the bill has no figure.
  const costUsd = bill.knownUsd === null ? null : (bill.costUsd ?? sumOf(turns, ({ spent }) => spent.costUsd))
  return {
    run: id,
    stop: last?.stopped?.reason ?? 'interrupted',
    answer: (last && answerOf(last))?.slice(0, MOST_KEPT_TEXT) ?? null,
    bill: { tokens: bill.tokens, costUsd, dropped },
    inputTokens: sumOf(bill.calls, ({ entry }) => entry.usage.inputTokens),
    estimated: bill.estimated,
    cachedTokens: bill.cachedTokens,
    borrowed: borrowedIn(bill),
    modelCalls: run.decisions.length,
    toolCalls: run.calls.size,
    ms: sumOf(turns, ({ spent }) => spent.ms),
    denied: toolsThat(({ decided }) => decided?.approved === false),
    wrote: toolsThat(({ tool, attempts }) => tool && attempts.length > 0 && writesOutside(tool, setup.scenario)),
    unanswered: toolsThat(
      ({ tool, attempts: [first] }) => tool?.source.kind === 'hand' && first?.ended?.failure && !first.ended.recorded,
    ),
  }
}
