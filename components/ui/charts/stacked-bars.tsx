import { sumOf } from '@/lib/base/sum'
import { percent } from './swatch'

/** With more bars than this, figures would run into each other, so only the highest has one. */
const MOST_LABELLED = 14

interface StackedBarsProps {
  title: string
  /** Each bar's parts, from its foot up. */
  bars: number[][]
  colours: string[]
  format: (value: number) => string
}

/** It is only a picture: give each bar's figures in words too. It fills its parent's height. */
export function StackedBars({ title, bars, colours, format }: StackedBarsProps) {
  const totals = bars.map((parts) => sumOf(parts, (part) => part))
  const most = Math.max(...totals)
  const isLabelled = (index: number) => bars.length <= MOST_LABELLED || index === totals.indexOf(most)
  return (
    <div aria-hidden className="flex min-h-0 flex-1 gap-2">
      <span className="w-12 shrink-0 self-end pb-0.5 text-xs font-medium text-muted">{title}</span>
      <div className="flex min-w-0 flex-1 border-b pt-4">
        {bars.map((parts, index) => {
          const total = totals[index] ?? 0
          return (
            <div key={index} className="flex min-w-0 flex-1 items-end px-px">
              {total > 0 && (
                <div
                  className="relative mx-auto flex min-h-0.5 w-full max-w-12 flex-col-reverse"
                  style={{ height: percent(total / most) }}
                >
                  {parts.map((part, place) => (
                    <span key={place} style={{ flex: `${part / total} 0 0`, backgroundColor: colours[place] }} />
                  ))}
                  {isLabelled(index) && (
                    <span
                      className={`absolute bottom-full text-xs whitespace-nowrap tabular-nums ${bars.length > MOST_LABELLED && index >= bars.length - 2 ? 'right-0' : 'left-1/2 -translate-x-1/2'}`}
                    >
                      {format(total)}
                    </span>
                  )}
                </div>
              )}
            </div>
          )
        })}
      </div>
    </div>
  )
}
