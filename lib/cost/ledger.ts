import { isRepeated } from '../trace/copied'
import type { EventOf } from '../trace/events'
import { type BilledUsage, billedUsage, type ContextItem, type Decision, type Run, type Thread } from '../trace/run'
import { framingOf } from './estimate-input'
import { catalogTokens, type Framing, itemTokens, systemTokens } from './framing/prompt'
import { sumOf } from '../base/sum'
import { atOnce, mapInSteps, type Steps } from './steps'

/** `model` is earlier model output, sent back as input. */
export const BLOCK_KINDS = ['catalog', 'system', 'user', 'model', 'observation', 'error'] as const
export type BlockKind = (typeof BLOCK_KINDS)[number]

/** A tool call's part of a reply. With no `id` or `tool`, it is the rest. */
export interface ArgumentShare {
  id: string | null
  tool: string | null
  share: number
}

/** One thing in a request: the catalog, the system prompt or a context item. */
export interface LedgerBlock {
  kind: BlockKind
  item?: ContextItem
  estimate: number
  /** The estimate, corrected by what the provider reported when the block was first sent. */
  size: number
  /** The total size of the blocks before it, and of those of each kind. */
  start: number
  before: Record<BlockKind, number>
  /** Set by `sharesOf`. */
  shares?: ArgumentShare[]
}

/**
 * A stretch of one thread in which the model, system prompt, tools and earlier items stay the same. Each request in it
 * is a prefix of `blocks`, so anything about a call is found from running totals, without visiting all it carried.
 */
export interface Ledger {
  first: Decision
  framing: Framing
  blocks: LedgerBlock[]
  /** By the sequence number of their item. */
  observations: Map<number, LedgerBlock>
  entries: LedgerEntry[]
}

/** A finished attempt at a model. Its input is `remainder`, then the first `count` blocks times `scale`. */
export interface LedgerEntry {
  decision: Decision
  ended: EventOf<'model-replied' | 'model-failed'>
  usage: BilledUsage
  ledger: Ledger
  count: number
  /** Below 1 when the provider billed less than the trace shows. */
  scale: number
  /** Billed input that the trace does not show. */
  remainder: number
}

/** The catalog and the system prompt come before the items. */
export const HEAD_BLOCKS = 2

/** Tokenizers differ by less than this factor, and framing by less than this many tokens a block. */
const MAX_STRETCH = 2
const SLACK = 40

/** About the most that an item of this many tokens can take up in a request. */
export const mostBilledFor = (tokens: number): number => (tokens + SLACK) * MAX_STRETCH

const NOTHING = { catalog: 0, system: 0, user: 0, model: 0, observation: 0, error: 0 }

const endOf = (block: LedgerBlock | undefined): number => (block ? block.start + block.size : 0)

export const sizeOf = ({ blocks }: Ledger, count: number): number => endOf(blocks[count - 1])

function kindOf(item: ContextItem): BlockKind {
  if (item.kind === 'observation') return item.isError ? 'error' : 'observation'
  return item.kind === 'model' || item.kind === 'user' ? item.kind : 'system'
}

/** What a block would be under a framing. */
export function blockEstimateOf(
  { kind, item }: Pick<LedgerBlock, 'kind' | 'item'>,
  first: Decision,
  framing: Framing,
): number {
  if (item) return itemTokens(item, framing)
  return kind === 'catalog' ? catalogTokens(first.tools, framing) : systemTokens(first.system, framing)
}

/** Adds what this call is the first to carry, sized so that together it explains how much the input grew. */
function addBlocks(run: Run, ledger: Ledger, decision: Decision, growth: number): void {
  const { blocks, first, framing } = ledger
  const head: Pick<LedgerBlock, 'kind' | 'item'>[] = blocks.length > 0 ? [] : [{ kind: 'catalog' }, { kind: 'system' }]
  const items = decision.items.slice(Math.max(0, blocks.length - HEAD_BLOCKS), decision.itemCount)
  const added = [...head, ...items.map((item) => ({ kind: kindOf(item), item }))].map(({ kind, item }) => {
    const estimate = blockEstimateOf({ kind, item }, first, framing)
    return { kind, item, estimate, size: estimate, start: 0, before: NOTHING, shares: undefined }
  })

  // Reasoning may come back though unseen, or be dropped though shown, so it explains a difference first.
  let surplus = growth - sumOf(added, ({ size }) => size)
  for (const block of added) {
    const reply = block.kind === 'model' && block.item ? run.events[block.item.seq] : undefined
    if (reply?.type !== 'model-replied' || !reply.usage?.reasoningTokens) continue
    // The note that stands in for a withheld answer carries none of its reasoning.
    if (block.item?.tokens !== reply.tokens) continue
    const { reasoningTokens, outputTokens } = reply.usage
    const most = Math.max(block.size, outputTokens ?? 0)
    const least = block.size > reasoningTokens ? block.size - reasoningTokens : block.size
    block.size = Math.min(most, Math.max(least, block.size + surplus))
    surplus -= block.size - block.estimate
  }

  const expected = growth - surplus
  const slack = SLACK * added.length
  const plausible = growth > 0 && growth <= expected * MAX_STRETCH + slack && expected <= growth * MAX_STRETCH + slack
  for (const block of added) {
    if (plausible && expected > 0) block.size *= growth / expected
    const last = blocks.at(-1)
    block.start = endOf(last)
    if (last) block.before = { ...last.before, [last.kind]: last.before[last.kind] + last.size }
    blocks.push(block)
    if (block.item?.kind === 'observation') ledger.observations.set(block.item.seq, block)
  }
}

/** Every finished attempt at a model that no other stored run counts, in order. One that was not billed any input carries no blocks. */
export const ledgerEntriesOf = (run: Run): LedgerEntry[] => atOnce(entriesInSteps(run))

export function* entriesInSteps(run: Run): Steps<LedgerEntry[]> {
  const open = new Map<Thread, Ledger>()
  const entries = yield* mapInSteps(run.decisions, (decision) => {
    const { started, ended, signedFor, iteration, model } = decision
    if (!ended) return []
    let ledger = open.get(iteration.turn.thread)
    if (ledger?.first.signedFor !== signedFor) {
      ledger = { first: decision, framing: framingOf(model.choice), blocks: [], observations: new Map(), entries: [] }
      open.set(iteration.turn.thread, ledger)
    }
    const usage = billedUsage(started, ended)
    const entry = { decision, ended, usage, ledger, count: 0, scale: 1, remainder: 0 }
    const billed = isRepeated(ended) ? [] : entry
    if (usage.inputTokens === 0) return billed

    addBlocks(run, ledger, decision, usage.inputTokens - (ledger.entries.at(-1)?.usage.inputTokens ?? 0))
    entry.count = ledger.blocks.length
    const shown = sizeOf(ledger, entry.count)
    entry.remainder = Math.max(0, Math.round(usage.inputTokens - shown))
    if (shown > 0) entry.scale = (usage.inputTokens - entry.remainder) / shown
    ledger.entries.push(entry)
    return billed
  })
  return entries.flat()
}

/** The block in which a call's first `tokens` end, and how much of its size they cover. */
export function locate({ ledger, count, scale, remainder }: LedgerEntry, tokens: number) {
  const position = tokens > remainder ? (tokens - remainder) / scale : 0
  let index = 0
  for (let end = count - 1; index < end;) {
    const middle = (index + end) >> 1
    if (endOf(ledger.blocks[middle]) < position) index = middle + 1
    else end = middle
  }
  const block = count > 0 ? ledger.blocks[index] : undefined
  return { index, block, covered: block ? Math.min(block.size, position - block.start) : 0 }
}
