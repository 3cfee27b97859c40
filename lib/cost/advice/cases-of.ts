import { groupBy, sumOf } from '../../base/sum'
import type { AdviceCase, Cause } from '../../trace/listing/advice-rollup'
import { isExample } from '../../trace/listing/listing'
import { threadOf } from '../agents'
import type { Bill } from '../bill'
import type { CallBill } from '../call-bill'
import { addCarried, eachCarried, type Tally } from '../carried'
import type { Steps } from '../steps'
import { openCaseBook } from './case-book'
import { cacheMissesIn, withCacheHit } from './detectors/cache-misses'
import { errorsIn } from './detectors/errors'
import { freshStartsIn } from './detectors/fresh-starts'
import { huntsIn } from './detectors/hunts'
import { type CheaperModel, lightWorkIn } from './detectors/light-work'
import { uncachedCallsIn } from './detectors/no-cache'
import { fatResultsIn, repeatedReadsIn, smallResultsIn } from './detectors/results'
import { unusedToolsOf } from './detectors/unused-tools'
import { observedIn, resendRate, usdOf, type Waste } from './waste'

export interface CaseOptions {
  /** When the period of spend began that a model call is in. */
  periodOf?: (billed: CallBill) => number
  /** Without it, no other model is suggested. */
  cheaperModel?: CheaperModel
}

/**
 * What could have been saved in a run, by cause. Each stage works on the model calls as the stage before left them, so no
 * dollar is saved twice: caches are turned on or mended, needless calls dropped, what the rest carried cut, and what is left
 * repriced.
 */
export function* casesInSteps(bill: Bill, { periodOf = () => 0, cheaperModel }: CaseOptions = {}): Steps<AdviceCase[]> {
  const book = openCaseBook(periodOf)

  const mended = new Map<CallBill, CallBill>()
  const off: Cause = { kind: 'no-cache' }
  for (const { billed, cached, usd } of uncachedCallsIn(bill.calls)) {
    mended.set(billed, cached)
    book.see({ cause: off, seq: billed.seq, billed })
    book.save(off, billed, cached.zones.read.tokens, usd)
  }
  for (const miss of cacheMissesIn(bill.calls)) {
    const hit = withCacheHit(miss.billed, miss.tokens)
    const usd = usdOf(miss.billed) - usdOf(hit)
    if (usd < 0) continue
    mended.set(miss.billed, hit)
    book.see(miss)
    book.save(miss.cause, miss.billed, miss.tokens, usd)
  }
  const calls = bill.calls.map((billed) => mended.get(billed) ?? billed)
  yield

  const observed = observedIn(calls)
  const wastes: Waste[][] = []
  for (const detect of [errorsIn, repeatedReadsIn, () => huntsIn(calls), fatResultsIn, smallResultsIn]) {
    yield
    wastes.push(detect(observed))
  }
  yield
  const cuts = new Map<number, Pick<Waste, 'cause' | 'cut'>>()
  const dropped = new Set<CallBill>()
  for (const waste of wastes.flat()) {
    if (cuts.has(waste.seq)) continue
    cuts.set(waste.seq, { cause: book.shared(waste.cause), cut: waste.cut })
    book.see(waste)
    for (const billed of waste.calls?.filter((each) => !dropped.has(each)) ?? []) {
      dropped.add(billed)
      // What this call was first to send, the next would have had to write to the cache.
      const { output } = billed.zones
      const usd = billed.entry.usage.inputTokens * resendRate(billed) + output.tokens * output.rate
      book.save(waste.cause, billed, billed.tokens, Math.min(usd, usdOf(billed)))
    }
  }
  yield

  const made = calls.filter((billed) => !dropped.has(billed))
  const starts = freshStartsIn(made)
  const owed = new Map([...new Set(starts.values())].map((start) => [start, start.usd]))
  const light = cheaperModel && lightWorkIn(bill, cheaperModel)
  for (const sighting of [...owed.keys(), ...(light?.values() ?? [])]) book.see(sighting)
  const called = new Set(bill.tools.filter((tool) => tool.calls > 0).map(({ name }) => name))
  const toolTokens = new Map<string | undefined, Map<string, number>>()

  for (const [ledger, sent] of groupBy(made, ({ entry }) => entry.ledger)) {
    const unused = unusedToolsOf(ledger, called)
    const keyOf = (billed: CallBill) =>
      `${periodOf(billed)} ${starts.get(billed)?.seq} ${isExample(billed.entry.decision)}`
    for (const group of groupBy(sent, keyOf).values()) {
      const [billed] = group
      const start = starts.get(billed)
      const shed = { tokens: 0, usd: 0 }
      let left = sumOf(group, usdOf)
      const take = (cause: Cause, tokens: number, usd: number) => {
        left -= usd
        book.save(cause, billed, tokens, usd)
      }
      const cutAway: Tally<Cause> = new Map()
      yield* eachCarried(group, ({ kind, item }, carried) => {
        const { tokens, usd } = carried
        if (tokens === 0) return
        const waste = item?.kind === 'observation' ? cuts.get(item.seq) : undefined
        if (start && item && item.seq < start.before) {
          shed.tokens += tokens * start.share
          shed.usd += usd * start.share
        } else if (waste?.cut) addCarried(cutAway, waste.cause, carried, waste.cut)
        else if (kind === 'catalog')
          for (const { cause, shares, share } of unused) {
            book.see({ cause, seq: billed.seq, billed }, group.length)
            take(cause, tokens * share, usd * share)
            const own = toolTokens.get(cause.subject) ?? new Map<string, number>()
            for (const [tool, part] of shares) own.set(tool, (own.get(tool) ?? 0) + tokens * part)
            toolTokens.set(cause.subject, own)
          }
      })
      for (const [cause, { tokens, usd }] of cutAway) take(cause, tokens, usd)
      if (start) {
        const repaid = Math.min(shed.usd, owed.get(start) ?? 0)
        owed.set(start, (owed.get(start) ?? 0) - repaid)
        take(start.cause, shed.tokens, shed.usd - repaid)
      }
      const work = light?.get(threadOf(billed))
      if (work) take(work.cause, 0, Math.max(0, left) * work.share)
      yield
    }
  }

  return book.cases().map((found) => {
    const tools = found.kind === 'unused-tools' ? [...(toolTokens.get(found.subject) ?? [])] : []
    const whole = sumOf(tools, ([, tokens]) => tokens)
    return whole > 0 ? { ...found, shares: tools.map(([tool, tokens]) => [tool, tokens / whole]) } : found
  })
}
