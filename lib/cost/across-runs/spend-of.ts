import { mergeRows } from '../../base/merge-rows'
import { groupBy, sumOf } from '../../base/sum'
import { isExample, listedModel, listedName, type RunListing } from '../../trace/listing/listing'
import { type PriceKind, slotOf, type SpendRollup, UNTIMED } from '../../trace/listing/rollup'
import { CATALOG_GROUP, REST_GROUP } from '../../trace/listing/spend'
import type { Run } from '../../trace/run'
import { agentBillsOf, outermost, threadOf } from '../agents'
import type { Amount, CallBill } from '../call-bill'
import { splitCalls } from '../split-calls'
import type { Steps } from '../steps'

type Part = Pick<SpendRollup, 'name' | 'tokens' | 'usd'>

const partOf = (name: string, { tokens, costUsd }: Amount): Part => ({ name, tokens, usd: costUsd ?? 0 })

const priceKindOf = ({ costUsd, entry }: CallBill): PriceKind =>
  costUsd === null ? 'none' : isExample(entry.decision) ? 'example' : 'real'

/** What some model calls paid for each tool's arguments and observations, and for the catalog. */
export function* carriedBy(run: Run, calls: readonly CallBill[]): Steps<{ tools: Part[]; catalog: Part }> {
  const { bySeq, byCall, kinds } = yield* splitCalls(calls, 0)
  const tools = new Map<string, Part>()
  function add(call: string, { tokens, costUsd }: Amount): void {
    const name = run.calls.get(call)?.request.name
    if (name === undefined || tokens === 0) return
    const part = tools.get(name) ?? { name: listedName(name), tokens: 0, usd: 0 }
    part.tokens += tokens
    part.usd += costUsd ?? 0
    tools.set(name, part)
  }
  for (const [call, amount] of byCall) add(call, amount)
  for (const [seq, amount] of bySeq) {
    const event = run.events[seq]
    if (event?.type === 'call-observed') add(event.call, amount)
  }
  return { tools: [...tools.values()], catalog: partOf(CATALOG_GROUP, kinds.catalog) }
}

/** A sub-agent's whole cost stands on the tool that started it. */
function* toolParts(run: Run, calls: CallBill[]): Steps<Part[]> {
  const { tools, catalog } = yield* carriedBy(
    run,
    calls.filter((call) => !threadOf(call).parent),
  )
  const agents = outermost(agentBillsOf(calls)).map((agent) => partOf(listedName(agent.call.request.name), agent))
  const parts = [...tools, ...agents, ...(catalog.tokens > 0 ? [catalog] : [])]
  const tokens = sumOf(calls, (call) => call.tokens) - sumOf(parts, (part) => part.tokens)
  const usd = sumOf(calls, (call) => call.costUsd ?? 0) - sumOf(parts, (part) => part.usd)
  return mergeRows([...parts, { name: REST_GROUP, tokens, usd: Math.max(0, usd) }], ['name'])
}

const startOf = ({ untimed, createdAt }: RunListing) => (untimed ? UNTIMED : Math.floor(createdAt))

/** For each model call, by its sequence number, when the first call of its quarter of an hour began. */
export function spendPeriodsOf(listing: RunListing, calls: readonly CallBill[]): Map<number, number> {
  let time = startOf(listing)
  const slots = new Map([[slotOf(time), time]])
  return new Map(
    calls.map(({ seq, entry }) => {
      time = Math.floor(entry.decision.started.at ?? entry.ended.at ?? time)
      const slot = slotOf(time)
      if (!slots.has(slot)) slots.set(slot, time)
      return [seq, slots.get(slot) ?? time]
    }),
  )
}

/** Splits what a run paid by when each of its `calls` began, once by model and once by tool. */
export function* spendInSteps(run: Run, listing: RunListing, calls: readonly CallBill[]): Steps<SpendRollup[]> {
  const start = startOf(listing)
  if (calls.length === 0) {
    const price = listing.costUsd === null ? 'none' : listing.example ? 'example' : 'real'
    const nothing = { at: start, price, estimated: 0, tokens: 0, usd: 0 } as const
    return [
      { dimension: 'model', name: listedName(listing.model), ...nothing },
      { dimension: 'tool', name: REST_GROUP, ...nothing },
    ]
  }

  const periods = spendPeriodsOf(listing, calls)
  const placed = calls.map((call) => ({ call, at: periods.get(call.seq) ?? start, price: priceKindOf(call) }))
  const rows: SpendRollup[] = []
  for (const group of groupBy(placed, ({ at, price }) => `${at} ${price}`).values()) {
    const [{ at, price }] = group
    const own = group.map(({ call }) => call)
    const shared = { at, price, estimated: own.filter(({ estimated, tokens }) => estimated && tokens > 0).length }
    const models = own.map((call) => partOf(listedName(listedModel(run, call.entry.decision.model.choice)), call))
    for (const part of mergeRows(models, ['name'])) rows.push({ dimension: 'model', ...shared, ...part })
    for (const part of yield* toolParts(run, own)) rows.push({ dimension: 'tool', ...shared, ...part })
    yield
  }
  return rows
}
