import { rollupInSteps, labelsOf } from '../../cost/rollup-of'
import type { Steps } from '../../base/steps'
import type { Description } from '../../store/store'
import type { RunListing } from '../../trace/listing/listing'
import { indexedTexts, type Passage } from '../../trace/listing/passages'
import type { Run } from '../../trace/run'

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
  const facts = isCheap ? yield* rollupInSteps(run, listing) : undefined
  return { labels: labelsOf(run, listing), settled: { facts, textsFrom: (seq) => indexedTexts(passagesFrom(seq)) } }
}
