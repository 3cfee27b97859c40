import { useScenario } from '@/components/scenario/scenario-store'
import { NumberField, Switch } from '@/components/ui/fields'
import { Section } from '@/components/ui/section'
import { ratesAt } from '@/lib/cost/cost-of'
import { formatRate, priceWords } from '@/lib/cost/price-words'
import { formatCount } from '@/lib/text/format'
import { modelName, type Rates, type Tariff } from '@/lib/trace/setup/model'
import { setOwnPrice } from './own-prices'
import { useListPrice } from './use-prices'

const RATES = [
  ['input', 'Input'],
  ['output', 'Output'],
  ['cacheRead', 'Cache read'],
  ['cacheWrite', '5-minute write'],
  ['cacheWrite1h', '1-hour write'],
] as const

const USUAL_TIER = 200_000

interface RateFieldsProps {
  label: string
  rates: Rates
  /** What an empty field comes to, and what the library says. */
  applied: Required<Rates>
  listed?: Required<Rates>
  onChange: (change: Partial<Rates>) => void
}

const RateFields = ({ label, rates, applied, listed, onChange }: RateFieldsProps) => (
  <div role="group" aria-label={label} className="grid grid-cols-2 gap-2">
    {RATES.map(([key, name]) => (
      <NumberField
        key={key}
        label={name}
        hint={listed && `Listed: ${formatRate(listed[key])}`}
        placeholder={formatRate(applied[key]).slice(1)}
        value={rates[key]}
        onChange={(value) => onChange({ [key]: value })}
        onClear={key === 'input' || key === 'output' ? undefined : () => onChange({ [key]: undefined })}
      />
    ))}
  </div>
)

function OwnPrice({ price, listed }: { price: Tariff; listed?: Tariff | null }) {
  const { input, output, tiers = [] } = price
  const setTier = (index: number, change: Partial<(typeof tiers)[number]>) =>
    setOwnPrice({ ...price, tiers: tiers.map((tier, at) => (at === index ? { ...tier, ...change } : tier)) })
  const ratesFor = (tokens: number) => ({
    applied: ratesAt(price, tokens),
    listed: listed ? ratesAt(listed, tokens) : undefined,
  })
  return (
    <>
      <RateFields
        label="Rates"
        rates={price}
        {...ratesFor(0)}
        onChange={(change) => setOwnPrice({ ...price, ...change })}
      />
      <Switch
        label="Long-context tier"
        checked={tiers.length > 0}
        onChange={(on) =>
          setOwnPrice({ ...price, tiers: on ? (listed?.tiers ?? [{ input, output, above: USUAL_TIER }]) : undefined })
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
    </>
  )
}

/** The current model's price, and the person's own in its place. */
export function PriceSettings() {
  const { model } = useScenario()
  const { price: listed, error } = useListPrice(model)
  const { source: _, date: _date, ...start } = listed ?? { input: 1, output: 5, source: 'override' }
  const tiers = listed?.tiers?.map(({ above }) => `. More above ${formatCount(above)} tokens`).join('') ?? ''
  const unknown = listed === null ? 'The price library has no price for this model.' : 'Looking it up…'
  return (
    <Section key={modelName(model)} title="Price" aside={model.price && '$ per million tokens'}>
      <p className="text-xs text-muted">{listed ? `${priceWords(listed)}${tiers}.` : (error ?? unknown)}</p>
      {(listed !== undefined || model.price) && (
        <Switch
          label="Use my own price"
          hint={model.price && 'Remembered for this model. Earlier turns keep the price they were billed at.'}
          checked={model.price !== undefined}
          onChange={(on) => setOwnPrice(on ? start : undefined)}
        />
      )}
      {model.price && <OwnPrice price={model.price} listed={listed?.source === 'library' ? listed : undefined} />}
    </Section>
  )
}
