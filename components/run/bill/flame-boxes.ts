import { plural } from '@/lib/base/format'
import { type Amount, totalOf } from '@/lib/cost/call-bill'
import type { FlamePart } from '@/lib/cost/flame'

export interface FlameBox {
  part: FlamePart
  /** The keys from the whole run down to it. */
  path: string[]
  /** As shares of the graph's width. */
  left: number
  width: number
}

/** Parts narrower than this are drawn as one. */
const LEAST_WIDTH = 0.008
/** A part that fills the width shows at least so many of its own. */
const LEAST_SHOWN = 10
/** A narrower part has no room for a name, and shows its own parts only on zooming in. That also bounds the work for many turns. */
export const LEAST_NAMED = 0.04
const SMALLER = 'smaller'

const valueOf = ({ costUsd, tokens }: Amount, money: boolean) => (money ? (costUsd ?? 0) : tokens)

/** The parts of a part, with those that would be too thin at this width drawn as one. */
function partsAt(part: FlamePart, width: number, money: boolean): FlamePart[] {
  const all = part.parts()
  const least = (LEAST_WIDTH * valueOf(part, money)) / width
  const count = Math.max(
    all.findLastIndex((inner) => valueOf(inner, money) >= least) + 1,
    width === 1 ? LEAST_SHOWN : 0,
  )
  const [first, ...others] = all.slice(count)
  if (!first || others.length === 0) return all
  const rest = [first, ...others]
  const name = plural(rest.length, 'smaller part')
  return [...all.slice(0, count), { ...totalOf(rest), key: SMALLER, kind: first.kind, name, parts: () => rest }]
}

/** The part at the end of `zoom` fills the width, under those around it and over its own parts. Each comes before its parts. */
export function flameBoxes(whole: FlamePart, zoom: readonly string[]): FlameBox[] {
  const money = Boolean(whole.costUsd)

  function boxesOf(part: FlamePart, path: string[], left: number, width: number): FlameBox[] {
    const box = { part, path, left, width }
    const isZoomed = path.length <= zoom.length && path.every((key, depth) => key === zoom[depth])
    if (!isZoomed && (part.key === SMALLER || width < LEAST_NAMED)) return [box]
    const parts = partsAt(part, width, money)
    const zoomed = isZoomed && parts.find(({ key }) => key === zoom[path.length])
    if (zoomed) return [box, ...boxesOf(zoomed, [...path, zoomed.key], 0, 1)]
    const boxes = [box]
    for (const inner of parts) {
      const share = (width * valueOf(inner, money)) / (valueOf(part, money) || 1)
      boxes.push(...boxesOf(inner, [...path, inner.key], left, share))
      left += share
    }
    return boxes
  }
  return boxesOf(whole, [], 0, 1)
}
