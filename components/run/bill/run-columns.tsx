import { useId, useMemo } from 'react'
import { kindColour } from '@/components/ui/charts/swatch'
import { plural } from '@/lib/base/format'
import type { ObservationBill } from '@/lib/cost/bill'
import { type CallBill, KINDS } from '@/lib/cost/call-bill'
import { columnsOf, mostOf, offsetOf, type Stretch, stretchOf } from './stack'

const MOST_COLUMNS = 300
/** Up to this many columns have gaps between them. */
const MOST_SPACED = 100
/** The least share of the height for a highlighted observation, so that a small one still shows. */
const LEAST_LIT = 0.04

/** One rectangle a column, in a square of side 1. */
function pathOf(columns: CallBill[], stretchIn: (call: CallBill) => Stretch | undefined, least = 0): string {
  const tallest = mostOf(columns, ({ tokens }) => tokens)
  const width = (columns.length > MOST_SPACED ? 1 : 0.85) / columns.length
  return columns
    .map((call, index) => {
      const stretch = stretchIn(call)
      if (!stretch?.tokens) return ''
      const height = Math.max(least, stretch.tokens / tallest)
      return `M${index / columns.length} ${Math.max(height, 1 - stretch.from / tallest)}h${width}v${-height}h${-width}z`
    })
    .join('')
}

/** The whole run as stacked columns, filling its parent. */
export function RunColumns({ calls, lit }: { calls: CallBill[]; lit?: ObservationBill }) {
  const clip = useId()
  const { columns, kinds, cached } = useMemo(() => {
    const columns = columnsOf(calls, MOST_COLUMNS)
    const paths = (part: 'tokens' | 'cachedTokens') =>
      KINDS.map((kind) => pathOf(columns, (call) => ({ from: offsetOf(call, kind), tokens: call.kinds[kind][part] })))
    return { columns, kinds: paths('tokens'), cached: paths('cachedTokens').join('') }
  }, [calls])
  const square = {
    viewBox: '0 0 1 1',
    preserveAspectRatio: 'none',
    className: 'absolute size-full',
    shapeRendering: 'crispEdges',
  }
  return (
    <div
      role="img"
      aria-label={`The size of ${plural(calls.length, 'model call')}, in order`}
      className="relative size-full"
    >
      <svg {...square}>
        {KINDS.map((kind, index) => (
          <path key={kind} d={kinds[index]} fill={kindColour(kind)} />
        ))}
        <clipPath id={clip} clipPathUnits="objectBoundingBox">
          <path d={cached} />
        </clipPath>
      </svg>
      {cached && <div className="hatched absolute inset-0 opacity-75" style={{ clipPath: `url(#${clip})` }} />}
      {lit && (
        <svg {...square}>
          <path data-lit d={pathOf(columns, (call) => stretchOf(call, lit.seq), LEAST_LIT)} className="fill-lit" />
        </svg>
      )}
    </div>
  )
}
