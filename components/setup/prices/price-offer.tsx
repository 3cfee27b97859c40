import clsx from 'clsx'
import { useMay, useServed } from '@/components/api/access-store'
import { openPrices, usePriceStatus } from '@/components/state/prices/price-store'
import { LinkButton } from '@/components/ui/button'
import type { PriceTarget } from '@/lib/cost/prices/own-price'
import type { ModelChoice } from '@/lib/scenario/model'

export const targetOf = ({ provider, id, baseUrl }: ModelChoice): PriceTarget => ({
  model: id ? `${provider}:${id}` : provider,
  baseUrl,
})

interface OfferProps {
  /** Some price is missing. Otherwise it shows only while the list is over a month old. */
  missing: boolean
  /** The model that a price would be for. */
  choice?: ModelChoice
  className?: string
}

/** Offers to update the price list, or to set a price by hand. */
export function PriceOffer({ missing, choice, className }: OfferProps) {
  const served = useServed()
  const isAdmin = useMay('admin')
  const status = usePriceStatus()
  if (!served || !isAdmin || !(missing || status?.stale)) return null
  const target = choice?.id ? targetOf(choice) : undefined
  return (
    <span className={clsx('inline-flex flex-wrap gap-x-2.5 text-xs whitespace-nowrap', className)}>
      <LinkButton
        title={status && `The price list is from ${status.date}`}
        onClick={() => openPrices({ target, update: true })}
      >
        Update prices
      </LinkButton>
      <LinkButton onClick={() => openPrices({ target })}>Set a price</LinkButton>
    </span>
  )
}
