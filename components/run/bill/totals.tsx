import { memo } from 'react'
import { PriceOffer } from '@/components/setup/prices/price-offer'
import type { Billed } from '@/components/state/run/bill-store'
import { formatCount } from '@/lib/base/format'
import { priceNote, totalWords, unpricedModel } from '@/lib/cost/bill-words'

/** At the end of the tab row, or under the tab where the row has no room. */
export const Totals = memo(({ billed: { bill, run } }: { billed: Billed }) => {
  const { output } = bill.kinds
  const note = priceNote(bill, run)
  const unpriced = unpricedModel(bill, run)
  const listed = bill.calls.find(({ entry }) => entry.decision.model.price?.source === 'library')
  const model = unpriced ?? listed?.entry.decision.model.choice
  return (
    <div className="flex shrink-0 items-center gap-x-3 border-t px-3.5 py-0.5 @2xl:absolute @2xl:top-0 @2xl:right-5 @2xl:max-w-[calc(100%-26.5rem)] @2xl:border-0">
      <div
        role="group"
        aria-label="Run total"
        className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-3 tabular-nums @2xl:block @2xl:text-right"
      >
        <p className="whitespace-nowrap">
          {bill.estimated && <span title="Estimated: the provider did not report it">≈ </span>}
          {formatCount(bill.tokens - output.tokens)} in · {formatCount(output.tokens)} out ·{' '}
          <b className="font-semibold">{totalWords(bill, run)}</b>
        </p>
        <p title={note} className="truncate text-xs text-muted @2xl:-mt-0.5">
          {note}
        </p>
      </div>
      {model && <PriceOffer missing={Boolean(unpriced)} choice={model} className="shrink-0 @2xl:flex-col" />}
    </div>
  )
})
