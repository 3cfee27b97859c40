'use client'
import { useDeferredValue, useEffect, useMemo } from 'react'
import { PriceOffer } from '@/components/setup/prices/price-offer'
import { useListedModels } from '@/components/state/prices/use-prices'
import { Button, LinkButton } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { calculate } from '@/lib/cost/calculator/calculator'
import { CalculatorInput, calculatorQuery, ratesText } from '@/lib/cost/calculator/calculator-input'
import { priceWords, ratesWords } from '@/lib/cost/prices/price-words'
import { Controls } from './controls'
import { Results, Workings } from './results'
import { useCalculatorInput } from './use-calculator-input'
import { usePricedModel } from './use-priced-model'

export function CalculatorPage() {
  const models = useListedModels()
  const { input, problems, set, setUsedRates } = useCalculatorInput()
  const { model, isLinked, isUnpriced, error } = usePricedModel(input, models)
  const used = model?.price ? ratesText(model.price) : undefined
  useEffect(() => setUsedRates(used), [used, setUsedRates])
  const unknown = isUnpriced ? 'No price is known for this model.' : 'Looking up the price…'

  const calculated = useMemo(() => ({ input, model, result: calculate(input, model) }), [input, model])
  const workings = useDeferredValue(calculated)
  return (
    <div className="h-full overflow-auto max-lg:scroll-pt-24">
      <div className="mx-auto flex max-w-7xl flex-col lg:grid gap-x-8 gap-y-3 p-4 lg:grid-cols-[24rem_minmax(0,1fr)] lg:grid-rows-[auto_1fr]">
        <div className="space-y-1">
          <div className="flex min-h-7 items-center justify-between">
            <h2 className="text-base font-semibold">What an observation really costs</h2>
            {calculatorQuery(input) && (
              <Button small onClick={() => set({ ...CalculatorInput.parse({}), model: undefined })}>
                Reset
              </Button>
            )}
          </div>
          <p className="text-muted">
            A whole tool result against only the slice that the model needs, in input tokens. The address keeps your
            numbers.
          </p>
          {problems.map((problem) => (
            <Notice key={problem} bad>
              In the address, {problem} The default is used instead.
            </Notice>
          ))}
        </div>
        <div className="@container sticky top-0 z-10 overflow-x-auto bg-surface py-2 max-lg:border-b">
          <Results {...calculated} />
        </div>
        <Controls
          input={input}
          models={models}
          set={set}
          priceNote={
            isLinked && model?.price ? (
              <>
                {ratesWords(model.price)} per million · the price in this link.{' '}
                <LinkButton onClick={() => set({ rates: undefined })}>Use the current price</LinkButton>
              </>
            ) : (
              <>
                {model?.price ? priceWords(model.price) : (error ?? unknown)}{' '}
                <PriceOffer missing={isUnpriced} choice={model?.choice} />
              </>
            )
          }
        />
        <div className="@container">
          <Workings {...workings} />
        </div>
      </div>
    </div>
  )
}
