import { useRunState } from '@/components/state/run/run-view'
import type { ObservationBill } from '@/lib/cost/bill'
import { SlimmerLink } from './slimmer-link'

/** For an observation of the run on screen. */
export function SlimmerButton({ observation, bare }: { observation?: ObservationBill; bare?: boolean }) {
  const run = useRunState((state) => state.id)
  if (!observation) return null
  return <SlimmerLink run={run} of={observation} tool={bare ? observation.call.request.name : undefined} />
}
