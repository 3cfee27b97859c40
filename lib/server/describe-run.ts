import { factsInSteps, labelsOf } from '../cost/facts-of'
import type { Steps } from '../cost/steps'
import type { Description } from '../store/store'
import type { RunListing } from '../trace/listing'
import { indexedTexts, type Passage } from '../trace/passages'
import type { Run } from '../trace/run'

/** The most events that are billed at a stop for each one that is new. */
const BILLED_PER_NEW_EVENT = 10

/**
 * A bill takes the whole run. One at each stop of a run of many short turns would be quadratic, so there the facts wait
 * until an overview asks for them. `known` is how many events the run had at its last rest.
 */
export function* describeAtRest(
  run: Run,
  listing: RunListing,
  known: number,
  passagesFrom: (seq: number) => Iterable<Passage>,
): Steps<Description> {
  const isCheap = run.events.length <= (run.events.length - known) * BILLED_PER_NEW_EVENT
  const facts = isCheap ? yield* factsInSteps(run, listing) : undefined
  return { labels: labelsOf(run, listing), settled: { facts, textsFrom: (seq) => indexedTexts(passagesFrom(seq)) } }
}
