import { formatCount } from '@/lib/base/format'
import { percent } from './swatch'

const MOST_POINTS = 40

/** Whole numbers from `first` to `last`, evenly spread, for sampling a line. */
export function sampleRange(first: number, last: number): number[] {
  const gaps = Math.min(MOST_POINTS, last - first)
  return Array.from({ length: gaps + 1 }, (_, index) => first + Math.round((index * (last - first)) / (gaps || 1)))
}

interface Series {
  name: string
  colour: string
  dashed?: boolean
  /** One for each of `xs`. */
  ys: number[]
  /** The point to mark. */
  mark?: [x: number, y: number]
}

interface ChartProps {
  label: string
  xName: string
  xs: number[]
  lines: Series[]
  format: (y: number) => string
}

/** Two or more lines from zero, filling their parent. */
export function LineChart({ label, xName, xs, lines, format }: ChartProps) {
  const [first = 0, last = 1] = [xs[0], xs.at(-1)]
  const top = Math.max(0, ...lines.flatMap(({ ys }) => ys))
  const across = (x: number) => (x - first) / (last - first || 1)
  const down = (y: number) => 1 - y / (top || 1)
  const stroke = ({ colour, dashed }: Series) => ({
    stroke: colour,
    strokeWidth: 2,
    strokeDasharray: dashed ? '5 3' : undefined,
  })
  const ends = lines.map(({ name, ys }) => `${name} goes from ${format(ys[0] ?? 0)} to ${format(ys.at(-1) ?? 0)}`)
  return (
    <div
      role="img"
      aria-label={`${label}. ${ends.join('. ')}.`}
      className="grid h-full grid-cols-[auto_1fr] grid-rows-[auto_1fr_auto] gap-x-2 gap-y-1 text-xs text-muted tabular-nums"
    >
      <p className="col-start-2 flex flex-wrap gap-x-3 pb-1">
        {lines.map((line) => (
          <span key={line.name} className="flex items-center gap-1">
            <svg width={14} height={2}>
              <path d="M0 1H14" {...stroke(line)} />
            </svg>
            {line.name}
          </span>
        ))}
      </p>
      <p className="-my-2 flex flex-col justify-between text-right">
        {[top, top / 2, 0].map((y, index) => (
          <span key={index}>{format(y)}</span>
        ))}
      </p>
      <div className="relative border-y">
        <div className="h-1/2 border-b" />
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" className="absolute inset-0 size-full overflow-visible">
          {lines.map((line) => (
            <polyline
              key={line.name}
              points={xs.map((x, index) => `${across(x)},${down(line.ys[index] ?? 0)}`).join(' ')}
              fill="none"
              vectorEffect="non-scaling-stroke"
              {...stroke(line)}
            />
          ))}
        </svg>
        {lines.map(
          ({ name, colour, mark }) =>
            mark && (
              <span
                key={name}
                className="absolute size-2.5 -translate-1/2 rounded-full ring-2 ring-surface"
                style={{ left: percent(across(mark[0])), top: percent(down(mark[1])), backgroundColor: colour }}
              >
                <b
                  className={`absolute bottom-2 rounded bg-surface/85 px-0.5 font-semibold whitespace-nowrap text-ink ${across(mark[0]) > 0.25 ? 'right-1.5' : 'left-1.5'}`}
                >
                  {format(mark[1])}
                </b>
              </span>
            ),
        )}
      </div>
      <p className="col-start-2 flex justify-between">
        <span>{formatCount(first)}</span>
        <span>{xName}</span>
        <span>{formatCount(last)}</span>
      </p>
    </div>
  )
}
