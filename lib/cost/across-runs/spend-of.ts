import { mergeRows } from '../../base/merge-rows'
import { groupBy, sumOf } from '../../base/sum'
import { isExample, listedModel, listedName, type RunListing } from '../../trace/listing/listing'
import { type PriceKind, slotOf, type SpendRollup, UNTIMED } from '../../trace/listing/rollup'
import { CATALOG_GROUP, REST_GROUP } from '../../trace/listing/spend'
import type { Run } from '../../trace/run'
import { agentBillsOf, outermost, threadOf } from '../agents'
import { argumentShares, sharesOf } from '../argument-shares'
import { type Amount, type CallBill, totalOf } from '../call-bill'
import { addCarried, eachCarried, shareOut, type Tally } from '../carried'
import type { Steps } from '../steps'

type Part = Pick<SpendRollup, 'name' | 'tokens' | 'usd'>

const TOOLS_KINDS = ['output', 'model', 'observation', 'error'] as const

const partOf = (name: string, { tokens, costUsd, knownUsd }: Amount): Part => ({
  name,
  tokens,
  usd: costUsd ?? knownUsd ?? 0,
})

const priceKindOf = ({ costUsd, entry }: CallBill): PriceKind =>
  costUsd === null ? 'none' : isExample(entry.decision) ? 'example' : 'real'

/** What some model calls paid for each tool's arguments and observations. */
export function* carriedBy(run: Run, calls: readonly CallBill[]): Steps<Part[]> {
  if (calls.length === 0) return []
  const tally = (): Tally<string | null> => new Map()
  const tallies = { output: tally(), model: tally(), observation: tally(), error: tally() }
  const toolOf = (seq: number, name: string | null) => (run.events[seq]?.type === 'context-added' ? null : name)
  for (const { entry, kinds } of calls) {
    const written = { sends: 1, tokens: kinds.output.tokens, usd: kinds.output.costUsd ?? 0 }
    for (const { tool, share } of argumentShares(entry.ended, written.tokens, entry.ledger.framing))
      addCarried(tallies.output, entry.ended.type === 'model-replied' ? tool : null, written, share)
  }
  yield* eachCarried(calls, (block, carried, { framing }) => {
    const { item } = block
    if (item?.kind === 'observation')
      addCarried(item.isError ? tallies.error : tallies.observation, toolOf(item.seq, item.name), carried)
    if (item?.kind === 'model')
      for (const { tool, share } of sharesOf(block, framing))
        addCarried(tallies.model, toolOf(item.seq, tool), carried, share)
  })
  const parts = TOOLS_KINDS.flatMap((kind) =>
    [...shareOut(totalOf(calls.map(({ kinds }) => kinds[kind])), tallies[kind])].flatMap(([tool, amount]) =>
      tool === null || amount.tokens === 0 ? [] : partOf(listedName(tool), amount),
    ),
  )
  return mergeRows(parts, ['name'])
}

/** A sub-agent's whole cost stands on the tool that started it. */
function* toolParts(run: Run, calls: CallBill[]): Steps<Part[]> {
  const own = calls.filter((call) => !threadOf(call).parent)
  const tools = yield* carriedBy(run, own)
  const catalog = partOf(CATALOG_GROUP, totalOf(own.map(({ kinds }) => kinds.catalog)))
  const agents = outermost(agentBillsOf(calls)).map((agent) => partOf(listedName(agent.call.request.name), agent))
  const parts = [...tools, ...agents, ...(catalog.tokens > 0 ? [catalog] : [])]
  const tokens = sumOf(calls, (call) => call.tokens) - sumOf(parts, (part) => part.tokens)
  const usd = sumOf(calls, (call) => call.knownUsd ?? 0) - sumOf(parts, (part) => part.usd)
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
