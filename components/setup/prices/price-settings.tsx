import { useMay } from '@/components/api/access-store'
import { openPrices, usePriceStatus } from '@/components/state/prices/price-store'
import { usePriceOf } from '@/components/state/prices/use-prices'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Section } from '@/components/ui/section'
import { formatCount } from '@/lib/base/format'
import { priceWords, ratesWords } from '@/lib/cost/prices/price-words'
import { targetOf } from './price-offer'

/** The current model's price, and the ways to change it. */
export function PriceSettings() {
  const { model } = useScenario()
  const { price, own, error } = usePriceOf(model)
  const isAdmin = useMay('admin')
  const stale = usePriceStatus()?.stale
  const target = own ? { model: own.model, baseUrl: own.baseUrl } : targetOf(model)
  const tiers = price?.tiers?.map(({ above }) => `. More above ${formatCount(above)} tokens`).join('') ?? ''
  const unknown = price === null ? 'The price list has no price for this model.' : 'Looking it up…'
  if (model.price)
    return (
      <Section title="Price">
        <p className="text-xs text-muted">{ratesWords(model.price)} per million · set by this scenario.</p>
        <Button small onClick={() => editScenario({ model: { ...model, price: undefined } })}>
          Use the usual price
        </Button>
      </Section>
    )
  return (
    <Section title="Price">
      <p className="text-xs text-muted">{price ? `${priceWords(price)}${tiers}.` : (error ?? unknown)}</p>
      {isAdmin && (
        <div className="flex flex-wrap gap-2">
          <Button small onClick={() => openPrices({ target })}>
            {own ? 'Change my price' : 'Use my own price'}
          </Button>
          {(price === null || (stale && price?.source === 'library')) && (
            <Button small onClick={() => openPrices({ target, update: true })}>
              Update prices
            </Button>
          )}
        </div>
      )}
    </Section>
  )
}
