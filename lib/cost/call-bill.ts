import type { Tariff } from '../scenario/model'
import { costOf, type Zone, zonesOf } from './prices/cost-of'
import { BLOCK_KINDS, type LedgerEntry, locate } from './ledger'
import { addUsd, apportion, sumOf } from '../base/sum'

/** In the order they stack. */
export const KINDS = [
  'system',
  'catalog',
  'user',
  'model',
  'observation',
  'error',
  'remainder',
  'output',
  'search',
] as const
export type Kind = (typeof KINDS)[number]

export const KIND_LABELS: Record<Kind, string> = {
  system: 'System',
  catalog: 'Catalog',
  user: 'User',
  model: 'Model output, sent back',
  observation: 'Observations',
  error: 'Errors',
  remainder: 'Not in the trace',
  output: 'Model output',
  search: 'Web search fees',
}

export interface Amount {
  tokens: number
  /** Null when the price is unknown. */
  costUsd: number | null
  /** Where a stopped call or a fee with no price makes the cost unknown, the part that is known. */
  knownUsd?: number | null
}

/** `zero` is the cost of nothing: 0, or null in a run with no price. */
export const totalOf = (amounts: readonly Amount[], zero: number | null = 0): Amount => ({
  tokens: sumOf(amounts, ({ tokens }) => tokens),
  costUsd: amounts.reduce((sum, { costUsd }) => addUsd(sum, costUsd), zero),
})

export interface CachedAmount extends Amount {
  /** The part of `tokens` that was read from the cache. */
  cachedTokens: number
}

export interface CallBill extends CachedAmount {
  /** Of the call's `model-started` event. */
  seq: number
  /** What its parts add up to: its cost or the known part of that, or 0 if it has a price but was stopped with no usage. */
  knownUsd: number | null
  /** The provider did not report its input, or its reported output cannot be true. */
  estimated: boolean
  kinds: Record<Kind, CachedAmount>
  /** The rates are scaled to what the call's event says its tokens cost. */
  zones: ReturnType<typeof zonesOf>
  entry: LedgerEntry
}

export const byKind = <T>(make: (kind: Kind) => T): Record<Kind, T> => ({
  system: make('system'),
  catalog: make('catalog'),
  user: make('user'),
  model: make('model'),
  observation: make('observation'),
  error: make('error'),
  remainder: make('remainder'),
  output: make('output'),
  search: make('search'),
})

/** Where a trace gives a cost but no price, every token is taken to cost the same. */
export const tariffOf = ({ decision }: LedgerEntry): Tariff => decision.model.price ?? { input: 1, output: 1 }

const INPUT_KINDS = ['remainder', ...BLOCK_KINDS] as const

/** How many of a call's first `tokens` are of each input kind. */
function kindsWithin(entry: LedgerEntry, tokens: number): number[] {
  const { block, covered } = locate(entry, tokens)
  return INPUT_KINDS.map((kind) => {
    if (kind === 'remainder') return Math.min(tokens, entry.remainder)
    return block ? (block.before[kind] + (kind === block.kind ? covered : 0)) * entry.scale : 0
  })
}

export function callBillOf(entry: LedgerEntry): CallBill {
  const { usage, ended, decision } = entry
  const { costUsd, searchUsd = 0 } = ended
  // One stopped call must not hide what the rest of the run is known to have cost.
  const knownUsd = costUsd ?? ended.knownUsd ?? (ended.unmetered && decision.model.price ? 0 : null)
  const tokensUsd = knownUsd && knownUsd - searchUsd
  const zones = zonesOf(usage, tariffOf(entry))
  const listed = costOf(usage, tariffOf(entry))
  for (const zone of Object.values(zones)) zone.rate *= listed > 0 ? (tokensUsd ?? 0) / listed : 0

  const kinds = byKind((): CachedAmount => ({ tokens: 0, cachedTokens: 0, costUsd: knownUsd === null ? null : 0 }))
  const charge = (amount: CachedAmount, tokens: number, zone: Zone) => {
    amount.tokens += tokens
    if (zone === zones.read) amount.cachedTokens += tokens
    if (amount.costUsd !== null) amount.costUsd += tokens * zone.rate
  }
  let position = 0
  let before: number[] = []
  for (const zone of [zones.read, zones.write, zones.plain]) {
    if (zone.tokens === 0) continue
    position += zone.tokens
    const within = kindsWithin(entry, position)
    const shares = apportion(
      zone.tokens,
      within.map((tokens, index) => Math.max(0, tokens - (before[index] ?? 0))),
    )
    INPUT_KINDS.forEach((kind, index) => charge(kinds[kind], shares[index] ?? 0, zone))
    before = within
  }
  charge(kinds.output, usage.outputTokens, zones.output)
  if (listed === 0) kinds.remainder.costUsd = tokensUsd
  if (searchUsd) kinds.search.costUsd = searchUsd

  return {
    seq: decision.started.seq,
    tokens: usage.inputTokens + usage.outputTokens,
    cachedTokens: zones.read.tokens,
    costUsd,
    knownUsd,
    estimated: (ended.usage?.inputTokens ?? null) === null || ended.estimatedOutput !== undefined,
    kinds,
    zones,
    entry,
  }
}

/** In tokens, not rounded: `offset` within the bar's part for `kind`, and `start` within the whole request. */
export interface Place {
  kind: Kind
  offset: number
  start: number
  tokens: number
}

/** Where the observation with this sequence number sits in a call, in constant time. Null if the call did not carry it. */
export function placeIn({ entry }: CallBill, seq: number): Place | null {
  const { ledger, scale, remainder, count, decision } = entry
  const block = ledger.observations.get(seq)
  if (!block || count === 0 || seq > decision.started.seq) return null
  const { kind, before, start, size } = block
  return { kind, offset: before[kind] * scale, start: remainder + start * scale, tokens: size * scale }
}
