import { type Clue, CLUES, isEditedForm, isGuess } from './continuation'
import type { Trace } from './trace'

/** How far a source's clock may put a call before the one that it continues. */
const CLOCK_SKEW_MS = 3_600_000
const LONGEST_RETRY_WAIT_MS = 600_000
/** How many traces with one key are tried. */
const MOST_TRIED = 20

export interface Chains {
  /** Each holds traces that continue one another, in order. */
  chains: Trace[][]
  /** The traces with a certain predecessor, and those with a certain successor. */
  settled: Record<'start' | 'end', Set<Trace>>
}

const differ = (a: string | undefined, b: string | undefined) => Boolean(a && b && a !== b)

function canContinue(earlier: Trace, later: Trace, clue: Clue): boolean {
  if (differ(earlier.session, later.session) || differ(earlier.service, later.service)) return false
  const wait = earlier.start === null || later.start === null ? 0 : later.start - earlier.start
  if (clue === 'response' || clue === 'call') return true
  if (wait < -CLOCK_SKEW_MS || (clue === 'retry' && wait > LONGEST_RETRY_WAIT_MS)) return false
  return clue !== 'reply' || Boolean(earlier.last && later.first && isEditedForm(earlier.last, later.first))
}

/**
 * Links each trace to the one that it continues. A trace is continued only once, so two people who open alike stay
 * apart. Surer clues go first. Among equals the nearest earlier trace wins, by time or else in the order given.
 */
export function chainsOf(given: readonly Trace[]): Chains {
  const traces = given.toSorted((a, b) => (a.start ?? Infinity) - (b.start ?? Infinity) || 0)
  const next = new Map<Trace, Trace>()
  const linked = new Set<Trace>()
  const otherEnd = new Map<Trace, Trace>()
  const settled: Chains['settled'] = { start: new Set(), end: new Set() }

  function link(earlier: Trace, later: Trace): void {
    const head = otherEnd.get(earlier) ?? earlier
    const tail = otherEnd.get(later) ?? later
    otherEnd.set(head, tail).set(tail, head)
    next.set(earlier, later)
    linked.add(later)
  }

  /** Finds each trace's predecessor among those before it in `order`. */
  function match(clue: Clue, order: Trace[], isSure: boolean): void {
    const waiting = new Map<string, Trace[]>()
    for (const { asks } of order) for (const ask of asks) if (ask.clue === clue) waiting.set(ask.key, [])
    for (const trace of waiting.size > 0 ? order : []) {
      for (const ask of trace.asks) {
        if (ask.clue !== clue || linked.has(trace) || !trace.first) continue
        const offering = waiting.get(ask.key) ?? []
        while (offering.length > 0 && next.has(offering.at(-1) ?? trace)) offering.pop()
        const earlier = offering
          .slice(-MOST_TRIED)
          .findLast((each) => !next.has(each) && otherEnd.get(each) !== trace && canContinue(each, trace, clue))
        if (!earlier) continue
        link(earlier, trace)
        if (isSure) settled.start.add(trace)
        if (isSure) settled.end.add(earlier)
      }
      if (!next.has(trace)) for (const key of trace.offers) waiting.get(key)?.push(trace)
    }
  }

  if (traces.length > 1) {
    const backwards = traces.toReversed()
    for (const guessing of [false, true]) {
      const clues = CLUES.filter((clue) => isGuess(clue) === guessing)
      for (const clue of clues) match(clue, traces, !guessing)
      for (const clue of clues) if (clue !== 'retry') match(clue, backwards, false)
    }
  }
  const chains = traces
    .filter((trace) => !linked.has(trace))
    .map((head) => {
      const chain = [head]
      for (let trace = next.get(head); trace; trace = next.get(trace)) chain.push(trace)
      return chain
    })
  return { chains, settled }
}
