import { shortCount } from '@/components/run/bill/carriage'
import { LineChart, sampleRange } from '@/components/ui/charts/line-chart'
import { formatUsd } from '@/lib/base/format'
import { type Calculation, type PieceEstimate, estimator } from '@/lib/cost/calculator/calculator'
import { CALCULATOR_RANGES, type CalculatorInput } from '@/lib/cost/calculator/calculator-input'
import type { PricedModel } from '@/lib/scenario/model'

export const FAT_SERIES = { name: 'Fat', colour: 'var(--color-guard)' }
export const SLICED_SERIES = { name: 'Sliced', colour: 'var(--color-observe)', dashed: true }

export interface Calculated {
  input: CalculatorInput
  model?: PricedModel
  result: Calculation
}

/** Money, or tokens where nothing is paid. */
const measureOf = ({ fat }: Calculation) =>
  fat.costUsd
    ? { format: formatUsd, of: ({ costUsd }: PieceEstimate) => costUsd ?? 0 }
    : { format: shortCount, of: ({ tokens }: PieceEstimate) => tokens }

export function SendsChart({ input, model, result }: Calculated) {
  const { format, of } = measureOf(result)
  const xs = sampleRange(1, Math.max(10, input.sends * 2))
  const line = (piece: number, extra?: number) =>
    xs.map((sends) => of(estimator({ ...input, sends }, model).estimate(piece, extra)))
  return (
    <LineChart
      label="Cost by the number of sends"
      xName="sends"
      xs={xs}
      format={format}
      lines={[
        { ...FAT_SERIES, ys: line(input.observation), mark: [input.sends, of(result.fat)] },
        { ...SLICED_SERIES, ys: line(input.sliced, input.extraSlices), mark: [input.sends, of(result.sliced)] },
      ]}
    />
  )
}

export function SlicesChart({ input, model, result }: Calculated) {
  const { format, of } = measureOf(result)
  const { estimate } = estimator(input, model)
  const last = Math.max(4, input.extraSlices, Math.ceil(result.breakEvenSlices * 1.25))
  const xs = sampleRange(0, Math.min(last, CALCULATOR_RANGES.extraSlices.max))
  return (
    <LineChart
      label="Cost by the number of extra slices"
      xName="extra slices"
      xs={xs}
      format={format}
      lines={[
        { ...FAT_SERIES, ys: xs.map(() => of(result.fat)) },
        {
          ...SLICED_SERIES,
          ys: xs.map((extra) => of(estimate(input.sliced, extra))),
          mark: [input.extraSlices, of(result.sliced)],
        },
      ]}
    />
  )
}
