import { useRunState } from '@/components/state/run/run-view'
import type { ObservationBill } from '@/lib/cost/bill'
import { observationOf } from '@/lib/trace/run'
import { traceAt } from '@/lib/trace/traced'
import { SlimmerLink } from './slimmer-link'

/** For an observation of the run on screen. */
export function SlimmerButton({ observation, bare }: { observation?: ObservationBill; bare?: boolean }) {
  const run = useRunState((state) => state.id)
  if (!observation) return null
  const { call } = observation
  // An imported observation that is not all text, such as an image, cannot be replayed.
  if (traceAt(call.iteration.turn, observation) && observationOf(call)?.some(({ type }) => type !== 'text')) return null
  return <SlimmerLink run={run} of={observation} tool={bare ? call.request.name : undefined} />
}
