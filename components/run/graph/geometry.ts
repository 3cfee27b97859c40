import { NODE_HEIGHT, type Placed, SMALL_HEIGHT } from '@/components/state/run/layout'

const LEFT = 32
const RIGHT = 14
/** The gaps before the guard, call and observe lanes. The first holds the dashed trust boundary. */
const GAPS = [38, 20, 20]
const SHARES = [0.27, 0.235, 0.22, 0.275]
const CORNER = 7

export const LEAST_WIDTH = 660

export interface Lanes {
  lanes: { x: number; width: number }[]
  /** Where the model's text ends and trusted code begins. */
  boundary: number
}

export function lanesFor(width: number): Lanes {
  const room = Math.min(width, 1300) - LEFT - RIGHT - GAPS.reduce((sum, gap) => sum + gap)
  let x = LEFT
  const lanes = SHARES.map((share, index) => {
    const lane = { x, width: Math.floor(room * share) }
    x += lane.width + (GAPS[index] ?? 0)
    return lane
  })
  return { lanes, boundary: (lanes[1]?.x ?? 0) - 23 }
}

export function boxOf({ lane, line, small }: Placed, { lanes }: Lanes) {
  const height = small ? SMALL_HEIGHT : NODE_HEIGHT
  return { x: 0, width: 0, ...lanes[lane], y: line.top + (line.height - height) / 2, height }
}

/** The wire into a node: straight where it can be, else through the gaps between lines and lanes. */
export function wireInto(to: Placed, from: Placed, lanes: Lanes): string {
  const [a, b] = [boxOf(from, lanes), boxOf(to, lanes)]
  const [aMiddle, bMiddle] = [a.y + a.height / 2, b.y + b.height / 2]
  if (from.line === to.line) return `M${a.x + a.width} ${aMiddle}H${b.x - 1}`
  if (from.step.kind === 'decide' && 'call' in to.step) {
    const gutter = lanes.boundary + 8
    return `M${a.x + a.width} ${aMiddle}H${gutter - CORNER}q${CORNER} 0 ${CORNER} ${CORNER}V${bMiddle - CORNER}q0 ${CORNER} ${CORNER} ${CORNER}H${b.x - 1}`
  }
  const [start, end] = [a.x + a.width / 2, b.x + b.width / 2]
  if (from.lane === to.lane) return `M${start} ${a.y + a.height}V${b.y - 1}`
  const turn = Math.sign(end - start) * CORNER
  const across = to.line.top - (to.line.title ? 34 : 19)
  return `M${start} ${a.y + a.height}V${across - CORNER}q0 ${CORNER} ${turn} ${CORNER}H${end - turn}q${turn} 0 ${turn} ${CORNER}V${b.y - 1}`
}
