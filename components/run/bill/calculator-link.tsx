import { Calculator } from 'lucide-react'
import type { ReactNode } from 'react'
import { useServed } from '@/components/api/access-store'
import type { Billed } from '@/components/state/run/bill-store'
import { useBillState } from '@/components/state/run/run-view'
import type { ObservationBill } from '@/lib/cost/bill'
import { carriageOf } from '@/lib/cost/bill-words'
import { calculatorQuery, ratesText } from '@/lib/cost/calculator/calculator-input'
import { framingOf } from '@/lib/cost/estimate-input'
import { FAT, SLICE } from '@/lib/cost/fat'
import { itemTokens } from '@/lib/cost/framing/prompt'
import type { Resized } from '@/lib/cost/what-if/resized'
import { modelName } from '@/lib/scenario/model'

/** The calculator compares a small observation with this share of it. A fat one is compared with its finding's cut. */
const SLICE_SHARE = 0.25

function queryOf({ bill, run }: Billed, observation: ObservationBill, slices?: Resized): string {
  const { choice, price } = observation.call.iteration.decisions.at(-1)?.model ?? run.main.setup.model
  const size = Math.max(1, carriageOf(observation).each)
  const framed = (tokens: number) => itemTokens({ kind: 'observation', tokens }, framingOf(choice))
  const cut = () => slices?.sizes.find(({ seq }) => seq === observation.seq)?.tokens ?? SLICE
  const share = observation.size < FAT ? SLICE_SHARE : framed(cut()) / framed(observation.size)
  return calculatorQuery({
    observation: size,
    sliced: Math.max(1, Math.round(size * share)),
    sends: Math.max(1, observation.sends),
    ...(price?.source === 'example'
      ? { price: price.input }
      : { model: modelName(choice), rates: price ? ratesText(price) : undefined }),
    cached: bill.cachedTokens > 0,
  })
}

interface LinkProps {
  billed: Billed
  observation: ObservationBill
  children?: ReactNode
}

/** An exported page has no server, and so no Calculator to go to. */
export function CalculatorLink({ billed, observation, children }: LinkProps) {
  const slices = useBillState((state) => state.slices)
  if (!useServed()) return null
  return (
    <a
      href={`/calculator?${queryOf(billed, observation, slices)}`}
      aria-label={children ? undefined : `Open ${observation.call.request.name} in the Calculator`}
      title="Open in the Calculator"
      className="link flex min-h-6 w-fit min-w-6 items-center justify-center gap-1.5 text-muted hover:text-ink"
    >
      <Calculator size={13} />
      {children}
    </a>
  )
}
