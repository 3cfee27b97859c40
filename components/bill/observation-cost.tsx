import { Facts } from '@/components/inspector/facts'
import { Section } from '@/components/ui/section'
import { carriageOf, carriageWords, formatShare } from '@/lib/cost/bill-words'
import { formatCount, formatUsd, plural } from '@/lib/text/format'
import { useBill } from './bill-store'
import { CalculatorLink } from './calculator-link'
import { SlimmerButton } from './slimmer-button'

export function ObservationCost({ seq }: { seq: number }) {
  const billed = useBill()
  const observation = billed?.observations.get(seq)
  if (!billed || !observation || observation.call.observed?.unrecorded) return null
  const { size, sends, stubs, costUsd, share } = observation
  const framing = carriageOf(observation).each - size
  return (
    <Section title="What it cost" aside={billed.bill.estimated && 'estimated'}>
      {sends > 0 ? (
        <Facts
          rows={[
            ['Billed', carriageWords(observation)],
            ['Cost', `${costUsd === 0 ? 'free' : formatUsd(costUsd)} · ${formatShare(share)} of the run`],
            ['Masked', stubs && `after ${plural(sends, 'send')}, which breaks a prompt cache from here on`],
            [
              'Each send',
              framing > 0 && `≈ ${formatCount(size)} of text, and the provider counts ${formatCount(framing)} more`,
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
