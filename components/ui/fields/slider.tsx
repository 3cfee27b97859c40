import { type ComponentProps, useState } from 'react'
import { NumberField } from './fields'

/** Round numbers from `least` to `most`, about evenly spaced in ratio. */
export function roundStops(least: number, most: number, whole = true): number[] {
  const stops = [least]
  for (let power = Math.floor(Math.log10(least)); 10 ** power < most; power++)
    for (const step of [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]) {
      const stop = Number(`${step}e${power}`)
      if (stop > least && stop < most && (!whole || Number.isInteger(stop))) stops.push(stop)
    }
  return most > least ? [...stops, most] : stops
}

type SliderProps = Omit<ComponentProps<typeof NumberField>, 'bare' | 'className' | 'placeholder' | 'onClear'> & {
  /** The values that dragging gives, rising. Any other can be typed.  */
  stops: readonly number[]
  value: number
}

/** A label, a slider and a field for the same number, on one line. */
export function Slider({ stops, ...field }: SliderProps) {
  const { label, value, onChange } = field
  // A drag replaces whatever was half typed.
  const [drags, setDrags] = useState(0)
  const reached = stops.findLastIndex((stop) => stop <= value)
  function drag(index: number): void {
    setDrags(drags + 1)
    onChange(stops[index] ?? value)
  }
  return (
    <div className="grid grid-cols-[minmax(0,8.5rem)_minmax(3rem,1fr)_6.25rem] items-center gap-x-2.5 [&_.control]:order-2 [&_.control]:min-h-7 [&_.control]:py-0 [&_.control]:text-right [&_.control]:tabular-nums [&_p]:order-3 [&_p]:col-span-full">
      <NumberField key={drags} className="contents!" {...field} />
      <input
        type="range"
        aria-label={label}
        aria-valuetext={value.toLocaleString('en-US')}
        max={stops.length - 1}
        value={Math.max(0, reached)}
        onChange={({ target }) => drag(target.valueAsNumber)}
        className="order-1 h-6 min-w-0 cursor-pointer"
      />
    </div>
  )
}
