import type { ReactNode } from 'react'
import { ModelSelect } from '@/components/setup/prices/model-select'
import { Switch } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'
import { roundStops, Slider } from '@/components/ui/fields/slider'
import { CALCULATOR_RANGES, type CalculatorInput, type CalculatorNumber } from '@/lib/cost/calculator/calculator-input'
import { tidy } from '@/lib/cost/prices/cost-of'
import type { PricedModel } from '@/lib/scenario/model'

const fromZero = (least: number, most: number, whole?: boolean) => [0, ...roundStops(least, most, whole)]
const PERCENTS = Array.from({ length: 101 }, (_, percent) => percent)

interface ControlsProps {
  input: CalculatorInput
  models: PricedModel[]
  /** Says what the chosen model costs. */
  priceNote?: ReactNode
  set: (change: Partial<CalculatorInput>) => void
}

export function Controls({ input, models, priceNote, set }: ControlsProps) {
  function slider(key: CalculatorNumber, label: string, stops: number[], hint?: string) {
    const { min, max, whole, unit } = CALCULATOR_RANGES[key]
    const scale = unit === 'share' ? 100 : 1
    return (
      <Slider
        {...{ label, stops, hint, min, whole }}
        unit={unit === 'share' ? 'percent' : unit}
        max={max * scale}
        value={tidy(input[key] * scale)}
        onChange={(value) => set({ [key]: tidy(value / scale) })}
      />
    )
  }
  return (
    <div className="space-y-4">
      <Section title="The observation">
        {slider('observation', 'Observation size', roundStops(10, 1_000_000))}
        {slider('sliced', 'Sliced size', roundStops(10, 1_000_000))}
        {slider('sends', 'Sends', roundStops(1, 1000), 'Sizes are in tokens. Sends are the model calls that carry it.')}
        {slider('attempts', 'Attempts', roundStops(1, 20))}
      </Section>
      <Section title="Price and speed">
        <ModelSelect
          models={models}
          none="None: use the price below"
          value={input.model}
          onChange={(model) => set({ model })}
        />
        {input.model ? (
          <p className="text-xs text-muted">{priceNote}</p>
        ) : (
          slider('price', 'Price, $ per million', fromZero(0.01, 100, false))
        )}
        {slider('throughput', 'Tokens a second', roundStops(100, 1_000_000))}
        <Switch
          label="Caching"
          hint={
            input.model
              ? 'At this model’s cache rates and minimum size.'
              : 'One write at 1.25× the price, then reads at 0.1×.'
          }
          value={input.cached}
          onChange={(cached) => set({ cached })}
        />
      </Section>
      <Section title="Context and failures">
        {slider('base', 'Base context', fromZero(100, 1_000_000))}
        {slider('extraSlices', 'Extra slices', fromZero(1, 200))}
        {slider('failureRate', 'Failure rate, %', PERCENTS)}
        {slider('retries', 'Retry budget', fromZero(1, 10))}
      </Section>
      <Section title="Fleet">
        {slider('people', 'People', roundStops(1, 1e9))}
        {slider('turns', 'Turns a day', roundStops(1, 200))}
        {slider('toolShare', 'Share using tools, %', PERCENTS)}
        {slider('callsEach', 'Calls each', roundStops(1, 50))}
      </Section>
    </div>
  )
}
