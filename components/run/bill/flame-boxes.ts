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
const SMALLER = 'smaller'

const valueOf = ({ costUsd, tokens }: Amount, money: boolean) => (money ? (costUsd ?? 0) : tokens)

/** The part at the end of `zoom` fills the width, under those around it and over its own parts. Each comes before its parts. */
export function flameBoxes(whole: FlamePart, zoom: readonly string[]): FlameBox[] {
  const money = Boolean(whole.costUsd)

  function boxesOf(part: FlamePart, path: string[], left: number, width: number): FlameBox[] {
    const box = { part, path, left, width }
    const isZoomed = path.length <= zoom.length && width === 1
    if (part.key === SMALLER && !isZoomed) return [box]
    const widthOf = (inner: Amount) => (width * valueOf(inner, money)) / (valueOf(part, money) || 1)
    const all = part.parts()
    const count = all.findLastIndex((inner, index) => widthOf(inner) >= LEAST_WIDTH || (index < 10 && width === 1)) + 1
    const rest = all.slice(count)
    const smaller: FlamePart = {
      ...totalOf(rest),
      key: SMALLER,
      kind: rest[0]?.kind ?? part.kind,
      name: plural(rest.length, 'smaller part'),
      parts: () => rest,
    }
    const parts = rest.length > 1 ? [...all.slice(0, count), smaller] : all
    const zoomed = isZoomed && [...all, smaller].find(({ key }) => key === zoom[path.length])
    if (zoomed) return [box, ...boxesOf(zoomed, [...path, zoomed.key], 0, 1)]
    let next = left
    const inner = width < LEAST_WIDTH ? [] : parts
    return [
      box,
      ...inner.flatMap((each) =>
        boxesOf(each, [...path, each.key], (next += widthOf(each)) - widthOf(each), widthOf(each)),
      ),
    ]
  }
  return boxesOf(whole, [], 0, 1)
}
