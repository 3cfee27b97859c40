import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import { LANES } from '@/components/run/steps/lanes'
import { type GraphLine, linesBetween } from '@/components/state/run/layout'
import { useRunState } from '@/components/state/run/run-view'
import { onDemand } from '@/components/ui/on-demand'
import { FollowButton } from '@/components/run/steps/follow-button'
import { boxOf, lanesFor, LEAST_WIDTH } from './geometry'

const Flow = onDemand(async () => (await import('./flow')).Flow)
const HeldStep = onDemand(async () => (await import('./held-step')).HeldStep)

const HEADING_HEIGHT = 32
/** The lines in view are worked out in steps of this height, with one more step above and below. */
const BAND = 240

const LineLabels = ({ line: { top, height, depth, iteration, title } }: { line: GraphLine }) => (
  <>
    {depth > 0 && (
      <div
        className="absolute inset-x-0 border-l-2 border-call bg-call/5"
        style={{ top: top - (title ? 28 : 18), height: height + (title ? 46 : 36), marginLeft: depth * 3 }}
      />
    )}
    {title && (
      <p className="absolute right-4 left-8 z-10 truncate text-xs text-muted" style={{ top: top - 22 }}>
        <span className={depth > 0 ? '' : 'bg-sunken py-0.5 pr-1'}>{title}</span>
      </p>
    )}
    {iteration && (
      // It stays whole at the left edge when a narrow graph is scrolled sideways.
      <div className="pointer-events-none absolute inset-x-0 z-10 flex items-center" style={{ top, height }}>
        <span
          data-iteration
          className={`sticky left-0 w-7 rounded text-center font-semibold text-muted tabular-nums ${iteration > 999 ? 'text-[9px]' : 'text-xs'} ${depth > 0 ? '' : 'bg-sunken'}`}
        >
          {iteration}
        </span>
      </div>
    )}
  </>
)

/** The lanes, with the run's steps in them, or with `children` while there is no run. */
export function Graph({ children }: { children?: ReactNode }) {
  const layout = useRunState((state) => state.layout)
  const selected = useRunState((state) => state.selected)
  const held = useRunState((state) => state.held)
  const hasRun = useRunState((state) => state.id !== undefined)
  // Loaded while the run's events are on their way.
  useEffect(() => void (hasRun && Flow.preload()), [hasRun])
  const scroller = useRef<HTMLDivElement>(null)
  const heldLine = useRef<HTMLDivElement>(null)
  const [view, setView] = useState({ width: LEAST_WIDTH, height: 800, band: 0, atEnd: true })
  const width = Math.max(view.width, LEAST_WIDTH)
  const lanes = lanesFor(width, layout?.guarded)
  const following = view.atEnd && selected === undefined

  function measure(): void {
    if (!scroller.current) return
    const { clientWidth, clientHeight, scrollTop, scrollHeight } = scroller.current
    const next = {
      width: clientWidth,
      height: clientHeight,
      band: Math.floor(scrollTop / BAND),
      atEnd: scrollHeight - scrollTop - clientHeight < 24,
    }
    setView((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next))
  }
  const toEnd = () => scroller.current?.scrollTo({ top: scroller.current.scrollHeight })

  const onResize = useEffectEvent(() => {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {}
    const top = layout?.byId.get(selected ?? '')?.line.top ?? -1
    if (following) toEnd()
    // A selected step that was in view stays so when the pane gets shorter.
    else if (clientHeight < view.height && top >= scrollTop && top < scrollTop + view.height) reveal(selected)
    measure()
  })
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => onResize())
    if (scroller.current) observer.observe(scroller.current)
    if (heldLine.current) observer.observe(heldLine.current)
    return () => observer.disconnect()
  }, [])
  const height = layout?.height
  useLayoutEffect(() => void (height && onResize()), [height])

  function reveal(id: string | undefined): void {
    const element = scroller.current
    const node = layout?.byId.get(id ?? '')
    if (!element || !node) return toEnd()
    const box = boxOf(node, lanes)
    const within = (at: number, start: number, end: number, size: number) => Math.min(Math.max(at, end - size), start)
    const top = within(element.scrollTop, box.y - 40, box.y + box.height + HEADING_HEIGHT + 24, element.clientHeight)
    element.scrollTo({ top, left: within(element.scrollLeft, box.x - 32, box.x + box.width + 12, element.clientWidth) })
    // Focus follows the selection, but the step's button may not exist until the scroll has been drawn.
    if (!element.contains(document.activeElement)) return
    const button = element.querySelector<HTMLElement>(`[data-step="${node.id}"]`)
    ;(button ?? element).focus({ preventScroll: true })
  }
  const onSelect = useEffectEvent(reveal)
  const isDrawn = layout !== undefined
  useEffect(() => void (isDrawn && onSelect(selected)), [selected, isDrawn])

  const lines = layout ? linesBetween(layout, (view.band - 1) * BAND, (view.band + 2) * BAND + view.height) : []
  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        data-graph
        tabIndex={-1}
        onScroll={measure}
        className="size-full overflow-auto bg-sunken outline-none"
      >
        <div className="relative flex min-h-full flex-col" style={{ width: layout ? width : undefined }}>
          <div className="sticky top-0 z-20 shrink-0 overflow-hidden bg-sunken" style={{ height: HEADING_HEIGHT }}>
            {LANES.map(
              ({ name, note, text }, index) =>
                lanes.lanes[index]?.width !== 0 && (
                  <p
                    key={name}
                    className="absolute top-2.5 text-xs whitespace-nowrap text-muted"
                    style={{ left: lanes.lanes[index]?.x }}
                  >
                    <span className={`eyebrow ${text}`}>{name}</span> {note}
                  </p>
                ),
            )}
          </div>
          {layout && (
            <div className="absolute inset-y-0 border-l border-dashed border-wire" style={{ left: lanes.boundary }} />
          )}
          {layout ? (
            <div className="relative shrink-0" style={{ height: layout.height }}>
              {lines.map((line) => (
                <LineLabels key={line.top} line={line} />
              ))}
              <Flow lines={lines} lanes={lanes} />
            </div>
          ) : (
            <div className="flex flex-1">{children}</div>
          )}
          <div ref={heldLine}>{layout && held && <HeldStep held={held} lanes={lanes} />}</div>
        </div>
      </div>
      {!following && <FollowButton toEnd={toEnd} />}
    </div>
  )
}
