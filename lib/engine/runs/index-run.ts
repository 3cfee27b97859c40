import { rollupInSteps, labelsOf } from '../../cost/rollup-of'
import type { RunListing } from '../../trace/listing/listing'
import { indexedTexts, type Passage } from '../../trace/listing/passages'
import type { Run } from '../../trace/run'
import { withPauses } from './with-pauses'
import type { RunIndex } from '../../store/run-store'
import type { RunRollup } from '../../trace/listing/rollup'

/** The most events that are billed at a stop for each one that is new. */
const BILLED_PER_NEW_EVENT = 10

export const rollupOf = (run: Run, listing: RunListing): Promise<RunRollup> => withPauses(rollupInSteps(run, listing))

/**
 * The index of a run whose turn has stopped or paused. `known` is how many events it had when it was last indexed. Billing
 * takes the whole run, which at each stop of many short turns would be quadratic, so there the rollup is left stale.
 */
export async function indexRun(
  run: Run,
  listing: RunListing,
  known: number,
  passagesFrom: (seq: number) => Iterable<Passage>,
): Promise<RunIndex> {
  const isCheap = run.events.length <= (run.events.length - known) * BILLED_PER_NEW_EVENT
  return {
    labels: labelsOf(run, listing),
    rollup: isCheap ? await rollupOf(run, listing) : 'stale',
    textsFrom: (seq) => indexedTexts(passagesFrom(seq)),
  }
}
