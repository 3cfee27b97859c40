import type { Call, Run } from '../trace/run'
import { type AgentBill, agentBillsOf, outermost, threadOf } from './agents'
import { type Amount, type CachedAmount, type CallBill, callBillOf, type Kind, totalOf } from './call-bill'
import { tidy } from './prices/cost-of'
import { type LedgerEntry, ledgerEntriesOf } from './ledger'
import { onlyRetries } from './retries'
import { splitCalls } from './split-calls'
import { atOnce, mapInSteps, type Steps } from './steps'
import { groupBy, sumOf } from '../base/sum'

/** `tokens` and `costUsd` are over every model call that carried it. */
export interface ObservationBill extends Amount {
  /** Of its `call-observed` event. */
  seq: number
  call: Call
  /** The tokens of its own text. */
  size: number
  /** The calls that carried its own text. */
  sends: number
  /** The calls that carried a stub in its place, and their part of `tokens`. */
  stubs?: { sends: number; tokens: number }
  /** Of the run's money, or of its tokens where there is none. From 0 to 1. */
  share: number
}

/**
 * `tokens` and `costUsd` are its calls' arguments and observations, its place in the catalog and its sub-agents, less
 * `inAgents`. So they can be added up over the tools, and nothing is counted twice.
 */
export interface ToolBill extends Amount {
  name: string
  calls: number
  failures: number
  arguments: Amount
  observations: Amount
  catalog: Amount
  /** All that the sub-agents that it started spent. A nested one stands on the outermost call. */
  agents: Amount
  /** The part of `arguments`, `observations` and `catalog` that sub-agents paid for, which stands on the tool that started them. */
  inAgents: Amount
}

type Counted = Amount & { count: number }

export interface Bill extends CachedAmount {
  /** What the parts add up to. It is `costUsd`, unless a call that was stopped with no usage, or a fee with no price, makes that unknown. */
  knownUsd: number | null
  /** Some call's input was not reported. */
  estimated: boolean
  /** Every finished attempt at a model, on every thread, in order. */
  calls: CallBill[]
  kinds: Record<Kind, CachedAmount>
  /** Errors included. Most tokens first, as are `tools`. */
  observations: ObservationBill[]
  tools: ToolBill[]
  /** By the id of their call: what the model paid to write them, and later model calls to carry them. */
  arguments: Map<string, Amount>
  /** By the id of the call that started each. A nested sub-agent is also part of the one around it. */
  agents: Map<string, AgentBill>
  /** The part of `kinds.system` spent on each MCP server's instructions. */
  instructions: (Amount & { server: string })[]
  /** The part of `kinds.catalog` spent on tools that were never called. */
  unusedTools: Counted
  /** Attempts at a model that failed. */
  failedCalls: Counted
  /** Model calls that only asked again for tools that had just failed. */
  modelRetries: Counted
  /** Attempts at a tool that the loop repeated by itself. They cost time and no tokens. */
  loopRetries: number
}

export function shareOf(part: Amount, whole: Amount): number {
  const usd = whole.knownUsd ?? whole.costUsd
  return usd ? (part.knownUsd ?? part.costUsd ?? 0) / usd : part.tokens / (whole.tokens || 1)
}

const mostTokensFirst = (a: Amount, b: Amount) => b.tokens - a.tokens

/** Tokens add up exactly to what the calls were billed, and money to what their events say. `entries` may be some of them. */
export const billOf = (run: Run, entries = ledgerEntriesOf(run)): Bill => atOnce(billInSteps(run, entries))

export function* billInSteps(run: Run, entries: LedgerEntry[]): Steps<Bill> {
  const calls = yield* mapInSteps(entries, callBillOf)
  const unpriced = calls.length > 0 ? calls.some((call) => call.knownUsd === null) : !run.main.setup.model.price
  const none = { tokens: 0, costUsd: unpriced ? null : 0 }
  const total = (amounts: readonly Amount[]) => totalOf(amounts, none.costUsd)
  const counted = (amounts: readonly Amount[]) => ({ count: amounts.length, ...total(amounts) })

  const { whole, kinds, bySeq, stubs, byTool, byCall, byServer } = yield* splitCalls(calls, none.costUsd)
  const knownUsd = whole.costUsd && tidy(whole.costUsd)
  const agents = agentBillsOf(calls)
  const splitWhere = (isInside: boolean) =>
    splitCalls(
      calls.filter((call) => Boolean(threadOf(call).parent) === isInside),
      none.costUsd,
    )
  const inside = yield* splitWhere(true)
  const outside = agents.size > 0 ? yield* splitWhere(false) : { bySeq, byTool, byCall }
  yield

  const toolCalls = [...run.calls.values()]
  const observations = toolCalls.flatMap((call) => {
    if (!call.observed) return []
    const { seq, tokens: size } = call.observed
    const { sends, tokens, costUsd } = bySeq.get(seq) ?? { sends: 0, ...none }
    const stub = stubs.get(seq)
    const masked = stub && { sends: sends - stub.sends, stubs: { sends: stub.sends, tokens: Math.round(stub.tokens) } }
    return { seq, call, size, sends, ...masked, tokens, costUsd, share: shareOf({ tokens, costUsd }, whole) }
  })

  yield
  const callsByTool = groupBy(toolCalls, ({ request }) => request.name)
  const observationsByTool = groupBy(observations, ({ call }) => call.request.name)
  const agentsByTool = groupBy(outermost(agents), ({ call }) => call.request.name)
  const names = new Set([...callsByTool.keys(), ...byTool.keys()].filter((name) => name !== null))
  const tools = [...names].map((name): ToolBill => {
    const own: ObservationBill[] = observationsByTool.get(name) ?? []
    const started: AgentBill[] = agentsByTool.get(name) ?? []
    const asked: Call[] = callsByTool.get(name) ?? []
    const argumentsIn = (split: typeof outside) => asked.flatMap(({ id }) => split.byCall.get(id) ?? [])
    const parts = {
      arguments: total(argumentsIn({ bySeq, byTool, byCall })),
      observations: total(own),
      catalog: total([byTool.get(name) ?? none]),
      agents: total(started.map(({ tokens, knownUsd }) => ({ tokens, costUsd: knownUsd }))),
    }
    const paidBy = (split: typeof outside) =>
      total([
        ...argumentsIn(split),
        ...own.flatMap(({ seq }) => split.bySeq.get(seq) ?? []),
        split.byTool.get(name) ?? none,
      ])
    const failures = own.filter(({ call }) => call.observed?.outcome !== 'ok').length
    return {
      name,
      calls: asked.length,
      failures,
      ...parts,
      inAgents: paidBy(inside),
      ...total([paidBy(outside), parts.agents]),
    }
  })

  return {
    tokens: whole.tokens,
    cachedTokens: whole.cachedTokens,
    costUsd: calls.some((call) => call.costUsd === null) ? null : knownUsd,
    knownUsd,
    estimated: calls.some((call) => call.estimated && call.tokens > 0),
    calls,
    kinds,
    observations: observations.toSorted(mostTokensFirst),
    tools: tools.toSorted((a, b) => mostTokensFirst(a, b) || mostTokensFirst(a.inAgents, b.inAgents)),
    arguments: byCall,
    agents,
    instructions: [...byServer].flatMap(([server, { tokens, costUsd }]) =>
      server === null ? [] : { server, tokens, costUsd },
    ),
    unusedTools: counted(tools.filter((tool) => tool.calls === 0).map(({ catalog }) => catalog)),
    failedCalls: counted(calls.filter(({ entry }) => entry.ended.type === 'model-failed')),
    modelRetries: counted(
      calls.filter(({ entry }) => entry.ended.type === 'model-replied' && onlyRetries(entry.decision.iteration)),
    ),
    loopRetries: sumOf(toolCalls, ({ attempts }) => Math.max(0, attempts.length - 1)),
  }
}
