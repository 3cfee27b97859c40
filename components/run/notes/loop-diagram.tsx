import { useId } from 'react'
import type { Lesson, Note } from '@/lib/lessons/lesson'
import { noteKindOf } from '@/lib/lessons/note-for'
import type { Step } from '@/lib/trace/step'

const TOP = 14
const LINE = 40
const BOTTOM = 66
const HEIGHT = 20

/** `x` is its middle. The model's stations are above the line and those of our code below it. */
type Station = [name: string, x: number, y: number, at: Note['step'][]]

const DIAGRAMS: Record<Lesson['diagram'], { width: number; stations: Station[]; arrows: string[] }> = {
  loop: {
    width: 52,
    stations: [
      ['Input', 27, BOTTOM, ['input', 'pack']],
      ['Decide', 155, TOP, ['decide', 'answer', 'hosted']],
      ['Guard', 91, BOTTOM, ['guard']],
      ['Call', 155, BOTTOM, ['call']],
      ['Observe', 219, BOTTOM, ['observe']],
      ['Output', 283, BOTTOM, ['output', 'stop']],
    ],
    arrows: ['M27 56V14H127', 'M143 24L100 54', 'M117 66H127', 'M181 66H191', 'M212 56L169 26', 'M181 14H283V54'],
  },
  'six-steps': {
    width: 62,
    stations: [
      ['1 Define', 72, BOTTOM, ['input', 'pack']],
      ['2 Decide', 72, TOP, ['decide']],
      ['3 Emit', 162, TOP, ['decide']],
      ['4 Execute', 162, BOTTOM, ['guard', 'call']],
      ['5 Observe', 252, BOTTOM, ['observe']],
      ['6 Process', 252, TOP, ['answer', 'output', 'stop']],
    ],
    arrows: ['M72 56V26', 'M103 14H129', 'M162 24V54', 'M193 66H219', 'M252 56V26', 'M221 14H195'],
  },
}

/** The loop, with the place of `step` filled in. */
export function LoopDiagram({ kind, step }: { kind: Lesson['diagram']; step?: Step }) {
  const head = useId()
  const { width, stations, arrows } = DIAGRAMS[kind]
  const now = step && (noteKindOf(step) ?? 'decide')
  const here = stations.filter(([, , , at]) => now && at.includes(now)).map(([name]) => name)
  const names = stations.map(([name]) => name).join(', ')
  return (
    <figure className="w-77.5 max-w-full shrink-0">
      <figcaption className="sr-only">
        The loop: {names}. A line parts the model from our code.
        {here.length > 0 && ` The turn is at ${here.join(' and ')}.`}
      </figcaption>
      <svg viewBox="0 0 310 80" aria-hidden className="text-[10.5px]">
        <marker id={head} viewBox="0 0 6 6" refX="5" refY="3" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0L6 3L0 6z" className="fill-wire" />
        </marker>
        <path d={`M0 ${LINE}H310`} strokeDasharray="4 3" className="stroke-guard" />
        {['model', 'code'].map((side, index) => (
          <text key={side} x={kind === 'loop' ? 33 : 0} y={LINE - 5 + index * 16} className="fill-muted text-[9.5px]">
            {side}
          </text>
        ))}
        {arrows.map((path) => (
          <path key={path} d={path} markerEnd={`url(#${head})`} className="fill-none stroke-wire" />
        ))}
        {stations.map(([name, x, y]) => (
          <g key={name}>
            <rect
              {...{ x: x - width / 2, y: y - HEIGHT / 2, width, height: HEIGHT, rx: 6 }}
              className={here.includes(name) ? 'fill-ink' : 'fill-surface stroke-wire'}
            />
            <text
              {...{ x, y: y + 3.5, textAnchor: 'middle' }}
              className={here.includes(name) ? 'fill-surface font-semibold' : 'fill-muted'}
            >
              {name}
            </text>
          </g>
        ))}
      </svg>
    </figure>
  )
}
