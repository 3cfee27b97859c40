import { NumberField, Switch } from '@/components/ui/fields/fields'
import { ratesAt } from '@/lib/cost/prices/cost-of'
import { formatPriceRate } from '@/lib/cost/prices/price-words'
import type { Rates, Tariff } from '@/lib/scenario/model'

const RATES = [
  ['input', 'Input'],
  ['output', 'Output'],
  ['cacheRead', 'Cache read'],
  ['cacheWrite', '5-minute write'],
  ['cacheWrite1h', '1-hour write'],
] as const

const USUAL_TIER = 200_000

/** A price that is being typed, and may still lack its input or output rate. */
export type TariffDraft = Partial<Omit<Tariff, 'tiers'>> & { tiers?: (Partial<Rates> & { above: number })[] }

interface RateFieldsProps {
  label: string
  rates: Partial<Rates>
  /** The rates that apply where a field is empty, and the price list's own. */
  applied?: Required<Rates>
  listed?: Required<Rates>
  onChange: (change: Partial<Rates>) => void
}

const RateFields = ({ label, rates, applied, listed, onChange }: RateFieldsProps) => (
  <div role="group" aria-label={label} className="grid grid-cols-2 gap-2 @sm:grid-cols-3">
    {RATES.map(([key, name]) => (
      <NumberField
        key={key}
        label={name}
        unit="usd"
        hint={listed && `Listed: ${formatPriceRate(listed[key])}`}
        placeholder={applied && formatPriceRate(applied[key]).slice(1)}
        value={rates[key]}
        onChange={(value) => onChange({ [key]: value })}
        onClear={() => onChange({ [key]: undefined })}
      />
    ))}
  </div>
)

interface TariffFieldsProps {
  draft: TariffDraft
  /** The draft, if it is complete. */
  price?: Tariff
  listed?: Tariff | null
  onChange: (draft: TariffDraft) => void
}

export function TariffFields({ draft, price, listed, onChange }: TariffFieldsProps) {
  const { input, output, tiers = [] } = draft
  const setTier = (index: number, change: Partial<(typeof tiers)[number]>) =>
    onChange({ ...draft, tiers: tiers.map((tier, at) => (at === index ? { ...tier, ...change } : tier)) })
  const ratesFor = (tokens: number) => ({
    applied: price && ratesAt(price, tokens),
    listed: listed ? ratesAt(listed, tokens) : undefined,
  })
  return (
    <div className="@container space-y-2.5">
      <RateFields
        label="Rates"
        rates={draft}
        {...ratesFor(0)}
        onChange={(change) => onChange({ ...draft, ...change })}
      />
      <NumberField
        label="Web search, per 1,000"
        unit="usd"
        hint={listed?.webSearch === undefined ? undefined : `Listed: ${formatPriceRate(listed.webSearch)}`}
        value={draft.webSearch}
        onChange={(webSearch) => onChange({ ...draft, webSearch })}
        onClear={() => onChange({ ...draft, webSearch: undefined })}
      />
      <Switch
        label="Long-context tier"
        value={tiers.length > 0}
        onChange={(on) =>
          onChange({ ...draft, tiers: on ? (listed?.tiers ?? [{ input, output, above: USUAL_TIER }]) : undefined })
        }
      />
      {tiers.map((tier, index) => (
        <div key={index} className="space-y-2 border-l pl-2.5">
          <NumberField
            label="For calls above this many input tokens"
            whole
            value={tier.above}
            onChange={(above) => setTier(index, { above })}
          />
          <RateFields
            label="Long-context rates"
            rates={tier}
            {...ratesFor(tier.above + 1)}
            onChange={(change) => setTier(index, change)}
          />
        </div>
      ))}
    </div>
  )
}
