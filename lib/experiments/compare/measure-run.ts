import { type Bill, billOf } from '../../cost/bill'
import { sumOf } from '../../base/sum'
import { answerOf } from '../../trace/answer'
import type { Call, Run, Thread } from '../../trace/run'
import { type Cost, type Failure, joinCosts } from '../attempt'
import { type Graded, type GradedRun, writesOutside } from './comparison'

const MOST_KEPT_TEXT = 500

type Measured = Omit<GradedRun, 'passed' | 'checks'>

/** What an agent did in one attempt. `excuse` is a provider's failure that, if a check fails, is the likely cause. */
export type Ran =
  | { cost: Cost; failure: Failure }
  | { measured: Measured; answer: string; checks: Graded[]; excuse?: Failure }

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

/** All that a report needs of a run, taken from its bill. `isOwn` tells the servers whose state is this attempt's alone. */
export function measureRun(id: string, run: Run, isOwn = (_server: string) => false): Measured {
  const bill = billOf(run)
  const { turns, setup } = run.main
  const last = turns.at(-1)
  const toolsThat = (holds: (call: Call) => unknown) => [
    ...new Set([...run.calls.values()].filter(holds).map(({ request }) => request.name)),
  ]
  const dropped = run.decisions.filter(({ ended }) => ended?.unmetered).length || undefined
  const partial = run.decisions.filter(({ ended }) => ended?.knownUsd !== undefined).length || undefined
  // A turn's own count has the estimate of a request that was stopped in flight, where the bill has no figure.
  const costUsd = bill.knownUsd === null ? null : (bill.costUsd ?? sumOf(turns, ({ spent }) => spent.costUsd))
  return {
    run: id,
    stop: last?.stopped?.reason ?? 'interrupted',
    answer: (last && answerOf(last))?.slice(0, MOST_KEPT_TEXT) ?? null,
    bill: { tokens: bill.tokens, costUsd, dropped, partial },
    inputTokens: sumOf(bill.calls, ({ entry }) => entry.usage.inputTokens),
    estimated: bill.estimated,
    cachedTokens: bill.cachedTokens,
    borrowed: borrowedIn(bill),
    modelCalls: run.decisions.length,
    toolCalls: run.calls.size,
    ms: sumOf(turns, ({ spent }) => spent.ms),
    denied: toolsThat(({ decided }) => decided?.approved === false),
    wrote: toolsThat(
      ({ tool, attempts }) =>
        tool && attempts.length > 0 && writesOutside(tool, setup.scenario) && !isOwn(tool.source.server ?? ''),
    ),
    unanswered: toolsThat(
      ({ tool, attempts: [first] }) => tool?.source.kind === 'hand' && first?.ended?.failure && !first.ended.recorded,
    ),
  }
}

/** The same for all the conversations of one launch of a program together. Undefined if it had none. */
export function measureLaunch(runs: { id: string; run: Run }[], answer: string): Measured | undefined {
  const all = runs.map(({ id, run }) => measureRun(id, run)).toSorted((a, b) => b.bill.tokens - a.bill.tokens)
  const [main, ...others] = all
  if (!main) return undefined
  const total = (key: 'inputTokens' | 'cachedTokens' | 'modelCalls' | 'toolCalls') => sumOf(all, (each) => each[key])
  const joined = (key: 'bill' | 'borrowed') => all.map((each) => each[key]).reduce(joinCosts)
  return {
    ...main,
    otherRuns: others.map(({ run }) => run),
    models: [...new Set(runs.flatMap(({ run }) => run.decisions.flatMap(({ model }) => model.choice.id || [])))],
    answer: answer.slice(0, MOST_KEPT_TEXT) || null,
    bill: joined('bill'),
    borrowed: joined('borrowed'),
    estimated: all.some(({ estimated }) => estimated),
    inputTokens: total('inputTokens'),
    cachedTokens: total('cachedTokens'),
    modelCalls: total('modelCalls'),
    toolCalls: total('toolCalls'),
  }
}
