import { NODE_HEIGHT, type Placed, SMALL_HEIGHT } from '@/components/state/run/layout'

const LEFT = 32
const RIGHT = 8
/** The gaps before the guard, call and observe lanes. The first holds the dashed trust boundary. */
const GAPS = [34, 16, 16]
const SHARES = [0.295, 0.22, 0.215, 0.27]
const TRACE_SHARES = [0.33, 0, 0.35, 0.32]
/** The context pack and the end of a turn have a line to themselves from their lane on, and may be wider than it. */
const LEAST_LABEL = 176
const CORNER = 7

export const LEAST_WIDTH = 620

export interface Lanes {
  lanes: { x: number; width: number }[]
  /** Where the model's text ends and trusted code begins. */
  boundary: number
}

/** Without a guard lane, the others share its room. */
export function lanesFor(width: number, guarded = true): Lanes {
  const gaps = GAPS.map((gap, index) => (index === 1 && !guarded ? 0 : gap))
  const room = Math.min(width, 1300) - LEFT - RIGHT - gaps.reduce((sum, gap) => sum + gap)
  let x = LEFT
  const lanes = (guarded ? SHARES : TRACE_SHARES).map((share, index) => {
    const lane = { x, width: Math.floor(room * share) }
    x += lane.width + (gaps[index] ?? 0)
    return lane
  })
  return { lanes, boundary: (lanes[1]?.x ?? 0) - 23 }
}

export function boxOf({ lane, line, small }: Placed, { lanes }: Lanes) {
  const height = small ? SMALL_HEIGHT : NODE_HEIGHT
  const { x = 0, width = 0 } = lanes[lane] ?? {}
  const y = line.top + (line.height - height) / 2
  return { x, y, width: small && lane === 2 ? Math.max(width, LEAST_LABEL) : width, height }
}

/** The wire into a node: straight where it can be, else through the gaps between lines and lanes. */
export function wireInto(to: Placed, from: Placed, lanes: Lanes): string {
  const a = boxOf(from, lanes)
  const b = boxOf(to, lanes)
  const aMiddle = a.y + a.height / 2
  const bMiddle = b.y + b.height / 2
  if (from.line === to.line) return `M${a.x + a.width} ${aMiddle}H${b.x - 1}`
  if (from.step.kind === 'decide' && 'call' in to.step) {
    const gutter = lanes.boundary + 8
    return `M${a.x + a.width} ${aMiddle}H${gutter - CORNER}q${CORNER} 0 ${CORNER} ${CORNER}V${bMiddle - CORNER}q0 ${CORNER} ${CORNER} ${CORNER}H${b.x - 1}`
  }
  const start = a.x + a.width / 2
  const end = b.x + b.width / 2
  if (from.lane === to.lane) return `M${Math.min(start, end)} ${a.y + a.height}V${b.y - 1}`
  const turn = Math.sign(end - start) * CORNER
  const across = to.line.top - (to.line.title ? 34 : 19)
  return `M${start} ${a.y + a.height}V${across - CORNER}q0 ${CORNER} ${turn} ${CORNER}H${end - turn}q${turn} 0 ${turn} ${CORNER}V${b.y - 1}`
}
