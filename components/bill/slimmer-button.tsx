import { SlimmerLink } from '@/components/experiments/slimmer-link'
import { useWorkbench } from '@/components/workbench/workbench-store'
import type { ObservationBill } from '@/lib/cost/bill'

/** For an observation of the run on screen. */
export function SlimmerButton({ observation, bare }: { observation?: ObservationBill; bare?: boolean }) {
  const run = useWorkbench((state) => state.id)
  return (
    observation && <SlimmerLink run={run} of={observation} tool={bare ? observation.call.request.name : undefined} />
  )
}
