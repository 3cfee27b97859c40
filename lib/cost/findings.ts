import { formatCount, formatMs, formatUsd, plural } from '../base/format'
import { parsePolicy } from '../policies/policy'
import { failureKey } from '../trace/fold'
import { guardedArgs, msBetween, type Thread } from '../trace/run'
import { modelName } from '../scenario/model'
import { type Bill, type ObservationBill, shareOf } from './bill'
import { carriageOf } from './bill-words'
import { cacheRulesOf } from './prices/cache'
import { type Amount, type CallBill, totalOf } from './call-bill'
import { FAT, SLICE } from './fat'
import { sizeOf } from './ledger'
import { isStub, type Resized, resizedBy } from './what-if/resized'
import { onlyRetries } from './retries'
import { groupBy, sumOf } from '../base/sum'
import { whatIf } from './what-if/what-if'

export interface Finding {
  kind: 'fat-observation' | 'repeated-read' | 'retry-storm' | 'broken-cache'
  /** Of its step's event: a call's `call-observed`, or a decision's `model-started`. */
  seq: number
  text: string
  /** For a broken cache, the tokens are those that would have been read from it. */
  saving: Amount
}

const MOST_FINDINGS = 5
export const SLICE_POLICY = `head:${SLICE}`
/** In tokens. */
const LEAST_REPEATED = 200
const LEAST_LOST = 1024
/** Of the run. A smaller saving is not worth a sentence. */
const LEAST_SHARE = 0.02
/** Attempts at one thing. */
const STORM = 3

const MASKED = 'an earlier observation was masked'

const inWords = ({ tokens, costUsd }: Amount) =>
  `${plural(tokens, 'token')}${costUsd ? ` (${formatUsd(costUsd)})` : ''}`
const times = (count: number) => (count === 1 ? 'once' : `${formatCount(count)} times`)
const byTool = (observations: ObservationBill[]) => [...groupBy(observations, ({ call }) => call.request.name)]

/** Exact sizes take a pass over the results' text. Past this many tokens, each is only held to the limit. */
export const isQuickToSlice = ({ observations }: Bill): boolean => sumOf(observations, ({ size }) => size) <= 1e6

/** The saving is what-if's for that tool under `SLICE_POLICY`, so that the two never differ. */
function fatObservations(bill: Bill, slices: Resized | undefined): Finding[] {
  const long = byTool(bill.observations.filter(({ size, sends }) => size > SLICE && sends > 0))
  const tools = long.filter(([, group]) => group.some(({ size }) => size >= FAT)).slice(0, MOST_FINDINGS)
  const exact = new Map(slices?.sizes.map((size) => [size.seq, size]))
  return tools.map(([name, group]) => {
    const fattest = group.find(({ size }) => size >= FAT) ?? group[0]
    const own = bill.observations.filter(({ call }) => call.request.name === name).map(({ call }) => call)
    const sizes = resizedBy(own, parsePolicy(SLICE_POLICY)).sizes.map((held) => exact.get(held.seq) ?? held)
    const { savedTokens: tokens, savedUsd: costUsd } = whatIf(bill, { observations: { sizes } })
    const others = group.length > 1 ? ` and ${plural(group.length - 1, 'other')}` : ''
    const text = `An observation of ${plural(carriageOf(fattest).each, 'token')} from ${name} was sent ${times(fattest.sends)}. Cutting it${others} to ${SLICE} tokens would save ${inWords({ tokens, costUsd })}.`
    return { kind: 'fat-observation', seq: fattest.seq, text, saving: { tokens, costUsd } }
  })
}

/** Observations that their thread already held, from the same call. */
function repeatsIn({ observations }: Bill): Set<ObservationBill> {
  const reads = observations.filter(({ call, size }) => call.observed?.outcome === 'ok' && size >= LEAST_REPEATED)
  const same = groupBy(
    reads.toSorted((a, b) => a.seq - b.seq),
    ({ call }) =>
      `${call.observed?.thread} ${call.observed?.sha256} ${failureKey(call.request.name, guardedArgs(call))}`,
  )
  return new Set([...same.values()].flatMap((group) => group.slice(1)))
}

const repeatedReads = (repeats: Set<ObservationBill>): Finding[] =>
  byTool([...repeats]).map(([name, group]) => {
    const saving = totalOf(group)
    const text = `A call to ${name} was repeated ${times(group.length)} and returned what the model already had. Carrying the ${group.length > 1 ? 'copies' : 'copy'} took ${inWords(saving)}.`
    return { kind: 'repeated-read', seq: group[0].seq, text, saving }
  })

function toolStorms(bill: Bill): Finding[] {
  const retries = bill.calls.filter(({ entry }) => onlyRetries(entry.decision.iteration))
  const retriesByTool = groupBy(retries, ({ entry }) => entry.decision.iteration.calls[0]?.request.name)
  const stormy = bill.observations.filter(({ call }) => call.modelRetry + 1 >= STORM)
  return byTool(stormy).map(([name, group]) => {
    const { seq, call } = group.reduce((worst, each) => (each.call.modelRetry > worst.call.modelRetry ? each : worst))
    const saving = totalOf(retriesByTool.get(name) ?? [], bill.costUsd && 0)
    const cost = saving.tokens > 0 ? ` The model calls that only tried it again took ${inWords(saving)}.` : ''
    const text = `The model asked for ${name} ${times(call.modelRetry + 1)} in a row because it kept failing.${cost}`
    return { kind: 'retry-storm', seq, text, saving }
  })
}

function modelStorm({ calls, failedCalls: { count, ...saving } }: Bill): Finding[] {
  const first = calls.find(({ entry }) => entry.decision.iteration.decisions.length >= STORM)
  if (!first) return []
  const text = `The provider failed ${times(count)}.${saving.tokens > 0 ? ` The failed attempts took ${inWords(saving)}.` : ''}`
  return [{ kind: 'retry-storm', seq: first.seq, text, saving }]
}

function causeOfMiss({ entry: { decision: before } }: CallBill, { entry: { decision: after } }: CallBill): string {
  if (modelName(before.model.choice) !== modelName(after.model.choice)) return 'the model changed'
  if (before.system.text !== after.system.text) return 'the system prompt changed'
  if (before.items !== after.items) return after.items.some(isStub) ? MASKED : 'an earlier message was changed'
  if (before.signedFor !== after.signedFor) return 'the catalog changed'
  const { lifetimeMs } = cacheRulesOf(after.model.choice, after.model.choice.cache ?? '5m')
  return (msBetween(before.started, after.started) ?? 0) > lifetimeMs
    ? `more than ${formatMs(lifetimeMs)} passed between calls`
    : 'the prefix changed or the provider dropped it'
}

/** The most of a call's input that the one before could have cached. After a mask, that leaves out what is new. */
function carriedOver({ entry: before }: CallBill, { entry }: CallBill): number {
  const masked = before.decision.items !== entry.decision.items && entry.decision.items.some(isStub)
  return masked
    ? Math.round(entry.remainder + entry.scale * sizeOf(entry.ledger, Math.min(before.count, entry.count)))
    : entry.usage.inputTokens
}

function brokenCaches({ calls }: Bill): Finding[] {
  const latest = new Map<Thread, CallBill>()
  const misses = calls.flatMap((call) => {
    const { entry, zones, seq } = call
    if (call.estimated || entry.count === 0) return []
    const before = latest.get(entry.decision.iteration.turn.thread)
    latest.set(entry.decision.iteration.turn.thread, call)
    const held = before ? Math.min(before.zones.read.tokens + before.zones.write.tokens, carriedOver(before, call)) : 0
    const tokens = held - zones.read.tokens
    if (!before || tokens < LEAST_LOST) return []
    const cause = causeOfMiss(before, call)
    if (cause !== MASKED && tokens < held / 2) return []
    const paid = zones.write.tokens > 0 ? zones.write : zones.plain
    const costUsd = call.costUsd && tokens * (paid.rate - zones.read.rate)
    return [{ seq, tokens, costUsd, cause }]
  })
  return [...groupBy(misses, ({ cause }) => cause)].map(([cause, group]) => {
    const saving = totalOf(group)
    const extra = saving.costUsd ? `, which cost ${formatUsd(saving.costUsd)} more` : ''
    const text = `The cached prefix was lost ${times(group.length)} because ${cause}. ${plural(saving.tokens, 'token')} were billed afresh${extra}.`
    return { kind: 'broken-cache', seq: group[0].seq, text, saving }
  })
}

/**
 * At most a few, the largest saving first. Like cases for one tool or cause are one finding. `slices` are the exact
 * sizes under `SLICE_POLICY`, where those are known.
 */
export function findingsOf(bill: Bill, slices?: Resized): Finding[] {
  return [...fatObservations(bill, slices), ...repeatedReads(repeatsIn(bill)), ...brokenCaches(bill)]
    .filter(({ saving }) => shareOf(saving, bill) >= LEAST_SHARE)
    .concat(toolStorms(bill), modelStorm(bill))
    .toSorted((a, b) => shareOf(b.saving, bill) - shareOf(a.saving, bill))
    .slice(0, MOST_FINDINGS)
}
