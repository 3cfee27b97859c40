import { formatMs, preview } from '../../../base/format'
import { modelName } from '../../../scenario/model'
import type { CountedTool } from '../../../scenario/tool'
import { type Decision, msBetween, type Thread } from '../../../trace/run'
import { threadOf } from '../../agents'
import type { CallBill } from '../../call-bill'
import { modelLineOf } from '../../framing/family'
import { sizeOf } from '../../ledger'
import { cacheRulesOf } from '../../prices/cache'
import { isStub } from '../../what-if/resized'
import type { Sighting } from '../waste'

/** In tokens. */
const LEAST_LOST = 1024
/** Of the input before. */
const SHRUNK = 0.85

type MissReason = 'pause' | 'model' | 'system' | 'catalog' | 'search' | 'mask' | 'edit' | 'turn' | 'unknown'

export interface CacheMiss extends Sighting {
  /** Those that would have been read from the cache. */
  tokens: number
}

function changedText(before: string, after: string): string {
  let same = 0
  while (same < before.length && before[same] === after[same]) same++
  const start = Math.max(before.slice(0, same).lastIndexOf('\n') + 1, same - 40)
  const lineOf = (text: string) => preview(text.slice(start, start + 200).split('\n', 1)[0] ?? '', 70)
  return `“${lineOf(before)}” became “${lineOf(after)}”`
}

function changedTool(before: CountedTool[], after: CountedTool[]): string {
  const lackedBy = (tools: CountedTool[]) => (tool: CountedTool) => !tools.some(({ name }) => name === tool.name)
  const wording = (tool?: CountedTool) => JSON.stringify([tool?.description, tool?.parameters])
  const changes = {
    'was added': after.find(lackedBy(before)),
    'was removed': before.find(lackedBy(after)),
    'moved in the list': after.find(({ name }, index) => name !== before[index]?.name),
    'was reworded': after.find((tool, index) => wording(tool) !== wording(before[index])),
  }
  const [change, tool] = Object.entries(changes).find(([, found]) => found) ?? []
  return tool ? `${preview(tool.name)} ${change}` : ''
}

/** Some traces give calls no start of their own. */
export const gapBetween = ({ entry: before }: CallBill, { entry: after }: CallBill): number =>
  (msBetween(before.decision.started, after.decision.started) || msBetween(before.ended, after.ended)) ?? 0

/** A pause comes first, since after one the cache is gone whatever else changed. */
function reasonFor(
  before: Decision,
  after: Decision,
  gapMs: number,
  isHourly: boolean,
): { subject: MissReason; detail?: string } {
  const { choice } = after.model
  const { lifetimeMs } = cacheRulesOf(choice, isHourly ? '1h' : (choice.cache ?? '5m'))
  if (gapMs > lifetimeMs) return { subject: 'pause', detail: `more than ${formatMs(lifetimeMs)} passed` }
  if (modelName(before.model.choice) !== modelName(choice))
    return { subject: 'model', detail: `${preview(before.model.choice.id)} became ${preview(choice.id)}` }
  if (before.system.text !== after.system.text)
    return { subject: 'system', detail: changedText(before.system.text, after.system.text) }
  const tool = before.tools === after.tools ? '' : changedTool(before.tools, after.tools)
  const isLoading = before.tools.every((each, at) => each === after.tools[at]) && after.tools.at(-1)?.deferred
  if (tool) return { subject: isLoading ? 'search' : 'catalog', detail: tool }
  if (before.items !== after.items) return { subject: after.items.some(isStub) ? 'mask' : 'edit' }
  return { subject: before.iteration.turn === after.iteration.turn ? 'unknown' : 'turn' }
}

/** The most of a call's input that the one before could have cached. After an edit, that leaves out what is new. */
function carriedOver({ entry: before }: CallBill, { entry }: CallBill): number {
  if (before.decision.items === entry.decision.items) return entry.usage.inputTokens
  const sent = entry.decision.items.slice(0, entry.decision.itemCount)
  const added = sent.findIndex(({ seq }) => seq > before.decision.started.seq)
  const kept = entry.count - (added < 0 ? 0 : sent.length - added)
  return Math.round(entry.remainder + entry.scale * sizeOf(entry.ledger, kept))
}

/** OpenAI and Google cache unasked and report no writes, so a prefix that changes at every call never shows as cached. */
function cachedBy({ zones, entry }: CallBill, next: CallBill): number {
  const { choice } = entry.decision.model
  const reported = zones.read.tokens + zones.write.tokens
  if (entry.ledger === next.entry.ledger || entry.usage.cacheReadTokens === null) return reported
  const { vendor } = modelLineOf(choice)
  const isUnasked = (vendor === 'openai' || vendor === 'google') && zones.read.rate < zones.plain.rate
  return isUnasked && entry.usage.inputTokens >= cacheRulesOf(choice, '5m').minimum ? entry.usage.inputTokens : reported
}

export function cacheMissesIn(calls: readonly CallBill[]): CacheMiss[] {
  const latest = new Map<Thread, CallBill>()
  const latestReported = new Map<Thread, CallBill>()
  const hourly = new Set<Thread>()
  return calls.flatMap((billed): CacheMiss | [] => {
    const { entry, zones, seq } = billed
    if (entry.count === 0) return []
    const thread = threadOf(billed)
    // A call whose input was not reported says nothing of the cache, but keeps it alive.
    const gapMs = gapBetween(latest.get(thread) ?? billed, billed)
    latest.set(thread, billed)
    if ((entry.ended.usage?.inputTokens ?? null) === null) return []
    const before = latestReported.get(thread)
    latestReported.set(thread, billed)
    if (before?.entry.usage.cacheWrite1hTokens) hourly.add(thread)
    const held = before ? Math.min(cachedBy(before, billed), carriedOver(before, billed)) : 0
    const tokens = held - zones.read.tokens
    if (!before || tokens < LEAST_LOST) return []
    const reason = reasonFor(before.entry.decision, entry.decision, gapMs, hourly.has(thread))
    // A shorter history is meant to begin a new prefix. Some agents shorten it without a word in the trace.
    const isUnexplained = reason.subject === 'turn' || reason.subject === 'unknown'
    const isCompacted =
      entry.decision.itemCount < before.entry.decision.itemCount ||
      (isUnexplained && entry.usage.inputTokens < SHRUNK * before.entry.usage.inputTokens)
    if (isCompacted || (reason.subject !== 'mask' && tokens < held / 2)) return []
    return { cause: { kind: 'broken-cache', ...reason }, seq, billed, tokens }
  })
}

/** A call as it would have been billed had it read `tokens` more from the cache. */
export function withCacheHit(billed: CallBill, tokens: number): CallBill {
  const { read, write, plain, output } = billed.zones
  const unwritten = Math.min(tokens, write.tokens)
  const zones = {
    read: { ...read, tokens: read.tokens + tokens },
    write: { ...write, tokens: write.tokens - unwritten },
    plain: { ...plain, tokens: plain.tokens - (tokens - unwritten) },
    output,
  }
  return { ...billed, zones }
}
