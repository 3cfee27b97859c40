import { useBillState } from '@/components/state/run/run-view'
import { Facts } from '@/components/ui/content/facts'
import { Section } from '@/components/ui/section'
import { formatUsd, plural } from '@/lib/base/format'
import { carriageOf, carriageWords, formatShare } from '@/lib/cost/bill-words'
import { CalculatorLink } from './calculator-link'
import { SlimmerButton } from './slimmer-button'

/** The size that every view gives an observation: one send, as billed. */
export function SentSize({ observed }: { observed: { seq: number; tokens: number } }) {
  const observation = useBillState((state) => state.billed)?.observations.get(observed.seq)
  return `≈ ${plural(observation ? carriageOf(observation).each : observed.tokens, 'token')}`
}

export function ObservationCost({ seq }: { seq: number }) {
  const billed = useBillState((state) => state.billed)
  const observation = billed?.observations.get(seq)
  if (!billed || !observation || observation.call.observed?.unrecorded) return null
  const { size, sends, stubs, costUsd, share } = observation
  const framing = carriageOf(observation).each - size
  return (
    <Section title="What its result cost" aside={billed.bill.estimated && 'estimated'}>
      {sends > 0 ? (
        <Facts
          rows={[
            ['Billed', carriageWords(observation)],
            ['Cost', `${costUsd === 0 ? 'free' : formatUsd(costUsd)} · ${formatShare(share)} of the run`],
            ['Masked', stubs && `after ${plural(sends, 'send')}, which breaks a prompt cache from here on`],
            [
              'Framing',
              framing > 0 && `≈ ${plural(framing, 'token')} of each send, which the provider counts beyond the text`,
            ],
          ]}
        />
      ) : (
        <p className="text-muted">Nothing so far: no model call has carried it.</p>
      )}
      <div className="flex flex-wrap gap-x-4">
        <SlimmerButton observation={observation} />
        <CalculatorLink billed={billed} observation={observation}>
          Open in the Calculator
        </CalculatorLink>
      </div>
    </Section>
  )
}
