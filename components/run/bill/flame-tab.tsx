import { type KeyboardEvent, useMemo, useState } from 'react'
import type { Billed } from '@/components/state/run/bill-store'
import { useRunView } from '@/components/state/run/run-view'
import { LinkButton } from '@/components/ui/button'
import { kindColour, percent } from '@/components/ui/charts/swatch'
import { formatUsd, plural } from '@/lib/base/format'
import { shareOf } from '@/lib/cost/bill'
import { formatShare } from '@/lib/cost/bill-words'
import { flameOf, type FlamePart, stepOfPart } from '@/lib/cost/flame'
import { AmountTable } from './amount-table'
import { type FlameBox, flameBoxes, LEAST_NAMED } from './flame-boxes'

const BOX_HEIGHT = 24

const colourOf = ({ kind }: FlamePart) =>
  kind === 'agent' ? 'var(--color-call)' : kind === 'run' || kind === 'turn' ? 'var(--color-wire)' : kindColour(kind)

const idOf = ({ path }: FlameBox) => path.join('\n')

/** Left and right go along a level, down to the costliest part, and up to what holds it. */
function neighbourOf(boxes: FlameBox[], at: number, key: string): number {
  const level = boxes[at]?.path.length ?? 0
  if (key === 'ArrowRight') return boxes.findIndex(({ path }, index) => index > at && path.length === level)
  if (key === 'ArrowDown') return (boxes[at + 1]?.path.length ?? 0) > level ? at + 1 : -1
  const wanted = key === 'ArrowUp' ? level - 1 : level
  return boxes.findLastIndex(({ path }, index) => index < at && path.length === wanted)
}

/** Where the money went, by turn, sub-agent and tool. */
export function FlameTab({ billed: { run, bill } }: { billed: Billed }) {
  const { inspect } = useRunView()
  const [zoom, setZoom] = useState<string[]>([])
  const [asList, setAsList] = useState(false)
  const [currentId, setCurrentId] = useState('')
  const whole = useMemo(() => flameOf(run, bill), [run, bill])
  const boxes = useMemo(() => flameBoxes(whole, zoom), [whole, zoom])
  const at = Math.max(
    0,
    boxes.findIndex((box) => idOf(box) === currentId),
  )
  const current = boxes[at]

  const about = bill.costUsd === null && whole.costUsd ? '≥ ' : bill.estimated ? '≈ ' : ''
  const amountWords = (part: FlamePart) =>
    about + (whole.costUsd ? formatUsd(part.costUsd) : plural(part.tokens, 'token'))
  const words = (part: FlamePart) =>
    `${part.name}: ${amountWords(part)}, ${formatShare(shareOf(part, whole))} of the run`
  function show({ part }: FlameBox): void {
    const step = stepOfPart(part)
    if (step) inspect(step)
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (!event.key.startsWith('Arrow') || event.altKey || event.metaKey) return
    event.preventDefault()
    event.currentTarget.parentElement?.querySelectorAll('button')[neighbourOf(boxes, at, event.key)]?.focus()
  }

  return (
    <div className="flex h-full flex-col px-3.5 text-xs">
      <div className="flex h-7 shrink-0 items-center gap-3 text-muted">
        <p className="mr-auto truncate text-ink tabular-nums">{current && words(current.part)}</p>
        {current && current.path.length > zoom.length && current.part.parts().length > 0 && (
          <LinkButton className="h-6 shrink-0" onClick={() => setZoom(current.path)}>
            Zoom in
          </LinkButton>
        )}
        {zoom.length > 0 && (
          <LinkButton className="h-6 shrink-0" onClick={() => setZoom([])}>
            Zoom out
          </LinkButton>
        )}
        <LinkButton className="h-6 shrink-0" onClick={() => setAsList(!asList)}>
          {asList ? 'Show as a graph' : 'Show as a list'}
        </LinkButton>
      </div>
      <div className="relative min-h-0 flex-1 overflow-x-hidden overflow-y-auto">
        {asList ? (
          <AmountTable
            label="Cost by turn, sub-agent and tool"
            bill={bill}
            columns={['Part']}
            items={boxes}
            rowOf={(box) => ({
              amount: box.part,
              name: (
                <LinkButton className="h-6" style={{ marginLeft: box.path.length * 12 }} onClick={() => show(box)}>
                  {box.part.name}
                </LinkButton>
              ),
            })}
          />
        ) : (
          <div role="tree" aria-label="Cost by turn, sub-agent and tool">
            {boxes.map((box, index) => (
              <button
                key={idOf(box)}
                type="button"
                role="treeitem"
                aria-level={box.path.length + 1}
                aria-selected={index === at}
                aria-label={words(box.part)}
                title={words(box.part)}
                tabIndex={index === at ? 0 : -1}
                onFocus={() => setCurrentId(idOf(box))}
                onClick={() => show(box)}
                onDoubleClick={() => setZoom(box.path)}
                onKeyDown={onKeyDown}
                className="absolute flex items-center overflow-hidden rounded-sm border-r border-b border-surface whitespace-nowrap -outline-offset-2 hover:brightness-95"
                style={{
                  top: box.path.length * BOX_HEIGHT,
                  height: BOX_HEIGHT,
                  left: percent(box.left),
                  width: percent(box.width),
                  backgroundColor: `color-mix(in srgb, ${colourOf(box.part)} 32%, var(--color-surface))`,
                }}
              >
                {box.width >= LEAST_NAMED && <span className="truncate pl-1.5">{box.part.name}</span>}
                {box.width > 0.15 && <b className="px-1.5 font-semibold tabular-nums">{amountWords(box.part)}</b>}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  )
}
