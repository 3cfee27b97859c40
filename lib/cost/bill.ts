import type { Call, Run } from '../trace/run'
import { type Amount, byKind, type CachedAmount, type CallBill, callBillOf, type Kind } from './call-bill'
import { addCarried, type Carried, carriedBlocks, shareOut } from './carried'
import { tidy } from './prices/cost-of'
import { toolTokens } from './framing/prompt'
import { type LedgerEntry, ledgerEntriesOf } from './ledger'
import { isStub } from './what-if/resized'
import { onlyRetries } from './retries'
import { atOnce, mapInSteps, type Steps } from './steps'
import { addUsd, groupBy, sumOf } from '../base/sum'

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

/** `tokens` and `costUsd` are its observations and its place in the catalog together. */
export interface ToolBill extends Amount {
  name: string
  calls: number
  failures: number
  observations: Amount
  catalog: Amount
}

type Counted = Amount & { count: number }

export interface Bill extends CachedAmount {
  /** What the parts add up to. It is `costUsd`, unless a call that was stopped with no usage makes that unknown. */
  knownUsd: number | null
  /** Some call's input was not reported. */
  estimated: boolean
  /** Every finished attempt at a model, on every thread, in order. */
  calls: CallBill[]
  kinds: Record<Kind, CachedAmount>
  /** Errors included. Most tokens first, as are `tools`. */
  observations: ObservationBill[]
  tools: ToolBill[]
  /** The part of `kinds.catalog` spent on tools that were never called. */
  unusedTools: Counted
  /** Attempts at a model that failed. */
  failedCalls: Counted
  /** Model calls that only asked again for tools that had just failed. */
  modelRetries: Counted
  /** Attempts at a tool that the loop repeated by itself. They cost time and no tokens. */
  loopRetries: number
}

/** `zero` is the cost of nothing: 0, or null in a run with no price. */
export const totalOf = (amounts: readonly Amount[], zero: number | null = 0): Amount => ({
  tokens: sumOf(amounts, ({ tokens }) => tokens),
  costUsd: amounts.reduce((sum, { costUsd }) => addUsd(sum, costUsd), zero),
})

export function shareOf(part: Amount, whole: Amount): number {
  const usd = whole.knownUsd ?? whole.costUsd
  return usd ? (part.knownUsd ?? part.costUsd ?? 0) / usd : part.tokens / (whole.tokens || 1)
}

const mostTokensFirst = (a: Amount, b: Amount) => b.tokens - a.tokens

/** Splits the observations by sequence number and the catalog by tool, where null is the provider's own preamble. */
function* splitKinds(calls: CallBill[], kinds: Bill['kinds']) {
  const observed = { observation: new Map<number, Carried>(), error: new Map<number, Carried>() }
  const stubs = new Map<number, Carried>()
  const catalog = new Map<string | null, Carried>()
  yield* mapInSteps(carriedBlocks(calls), ([{ kind, item, estimate }, carried, { first, framing }]) => {
    if (item && (kind === 'observation' || kind === 'error')) addCarried(observed[kind], item.seq, carried)
    if (item && isStub(item)) addCarried(stubs, item.seq, carried)
    if (kind !== 'catalog' || estimate === 0) return
    addCarried(catalog, null, carried, framing.tools / estimate)
    for (const tool of first.tools) addCarried(catalog, tool.name, carried, toolTokens(tool, framing) / estimate)
  })
  return {
    bySeq: new Map([...shareOut(kinds.observation, observed.observation), ...shareOut(kinds.error, observed.error)]),
    stubs,
    byTool: shareOut(kinds.catalog, catalog),
  }
}

/** Tokens add up exactly to what the calls were billed, and money to what their events say. `entries` may be some of them. */
export const billOf = (run: Run, entries = ledgerEntriesOf(run)): Bill => atOnce(billInSteps(run, entries))

export function* billInSteps(run: Run, entries: LedgerEntry[]): Steps<Bill> {
  const calls = yield* mapInSteps(entries, callBillOf)
  const unpriced = calls.length > 0 ? calls.some((call) => call.knownUsd === null) : !run.main.setup.model.price
  const none = { tokens: 0, costUsd: unpriced ? null : 0 }
  const total = (amounts: readonly Amount[]) => totalOf(amounts, none.costUsd)
  const counted = (amounts: readonly Amount[]) => ({ count: amounts.length, ...total(amounts) })
  const withCached = (amounts: readonly CachedAmount[]) => ({
    cachedTokens: sumOf(amounts, ({ cachedTokens }) => cachedTokens),
    ...total(amounts),
  })

  const whole = withCached(
    calls.map(({ tokens, cachedTokens, knownUsd }) => ({ tokens, cachedTokens, costUsd: knownUsd })),
  )
  const knownUsd = whole.costUsd && tidy(whole.costUsd)
  const kinds = byKind((kind) => withCached(calls.map((call) => call.kinds[kind])))
  const { bySeq, stubs, byTool } = yield* splitKinds(calls, kinds)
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
  const names = new Set([...callsByTool.keys(), ...byTool.keys()].filter((name) => name !== null))
  const tools = [...names].map((name) => {
    const own: ObservationBill[] = observationsByTool.get(name) ?? []
    const parts = { observations: total(own), catalog: total([byTool.get(name) ?? none]) }
    const failures = own.filter(({ call }) => call.observed?.outcome !== 'ok').length
    return { name, calls: callsByTool.get(name)?.length ?? 0, failures, ...parts, ...total(Object.values(parts)) }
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
    tools: tools.toSorted(mostTokensFirst),
    unusedTools: counted(tools.filter((tool) => tool.calls === 0)),
    failedCalls: counted(calls.filter(({ entry }) => entry.ended.type === 'model-failed')),
    modelRetries: counted(
      calls.filter(({ entry }) => entry.ended.type === 'model-replied' && onlyRetries(entry.decision.iteration)),
    ),
    loopRetries: sumOf(toolCalls, ({ attempts }) => Math.max(0, attempts.length - 1)),
  }
}
