import { ArrowLeft, ArrowRight, Gauge } from 'lucide-react'
import { type ReactNode, useCallback } from 'react'
import { useServed } from '@/components/api/access-store'
import { useInSlices } from '@/components/ui/in-slices'
import { type Layout, layoutInSteps, type Placed } from '@/components/state/run/layout'
import { type Speed, useSpeed } from '@/components/state/run/pace'
import { shownNode } from '@/components/state/run/run-store'
import { useRewound, useRun, useRunState, useRunView } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { formatCount, plural } from '@/lib/base/format'
import type { Run } from '@/lib/trace/run'
import { isFailure, rootTurn } from '@/lib/trace/step'
import { Meters } from './meters'
import { ViewSwitch } from './view-switch'

const NEXT_SPEED: Record<Speed, Speed> = { Slow: 'Normal', Normal: 'Fast', Fast: 'Instant', Instant: 'Slow' }

function SpeedButton() {
  const { speed } = useSpeed()
  const imported = useRunState((state) => state.whole?.imported)
  if (useScenario().model.provider !== 'scripted' || imported) return null
  return (
    <Button
      small
      look="quiet"
      icon={Gauge}
      title="How fast a scripted turn is shown"
      aria-label={`Speed: ${speed}`}
      onClick={() => useSpeed.setState({ speed: NEXT_SPEED[speed] })}
    >
      {speed}
    </Button>
  )
}

/** A count that goes to the next of its steps each time it is pressed. */
function Jump({ nodes, from, tone, text }: { nodes: Placed[]; from: number; tone: 'bad' | 'warn'; text: string }) {
  const { select } = useRunView()
  const next = nodes.find((node) => node.index > from) ?? nodes[0]
  return (
    next && (
      <button type="button" title="Go to the next" className="min-h-6" onClick={() => select(next.id)}>
        <Chip tone={tone}>{text}</Chip>
      </button>
    )
  )
}

/** They count in folded sub-agents too. */
function* errorsIn(whole: Run, layout: Layout) {
  const hasAgents = layout.nodes.some(({ step }) => step.kind === 'call' && step.call.thread)
  const { nodes, byId } = hasAgents ? yield* layoutInSteps(whole, () => true) : layout
  return { byId, errors: nodes.filter(({ step }) => isFailure(step)), retries: nodes.filter(({ link }) => link) }
}

function Errors({ whole, layout }: { whole: Run; layout: Layout }) {
  const shown = useRunState((state) => shownNode(state)?.id)
  const { value: found } = useInSlices(useCallback(() => errorsIn(whole, layout), [whole, layout]))
  if (!found) return null
  const { byId, errors, retries } = found
  const at = byId.get(shown ?? '')?.index ?? -1
  return (
    <>
      <Jump nodes={errors} from={at} tone="bad" text={plural(errors.length, 'error')} />
      <Jump nodes={retries} from={at} tone="warn" text={plural(retries.length, 'retry', 'retries')} />
    </>
  )
}

/** Above the graph: how the turn stands, or `children` in its place. */
export function Toolbar({ actions, children }: { actions?: ReactNode; children?: ReactNode }) {
  const shown = useRunState(shownNode)
  const run = useRun()
  const whole = useRunState((state) => state.whole)
  const layout = useRunState((state) => state.layout)
  const started = shown && rootTurn(shown.step.turn).started
  const turn = run?.main.turns.find((other) => other.started === started)
  return (
    <div className="flex min-h-10 shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b px-3 py-1">
      {run && <ViewSwitch />}
      {children || (turn ? <Meters turn={turn} /> : <span className="text-muted">No steps yet</span>)}
      <div className="ml-auto flex items-center gap-1.5">
        {whole && layout && <Errors whole={whole} layout={layout} />}
        {run && actions}
      </div>
    </div>
  )
}

/** Below the graph. The slider rewinds the chat, meters and bill too. */
export function Scrubber() {
  const { select, selectNeighbour } = useRunView()
  const nodes = useRunState((state) => state.layout?.nodes) ?? []
  const at = useRunState((state) => shownNode(state)?.index ?? -1)
  const rewound = useRewound()
  const served = useServed()
  const place = `Step ${formatCount(at + 1)} of ${formatCount(nodes.length)}`
  return (
    <div className="flex h-9 shrink-0 items-center gap-1.5 border-t px-3">
      <Button small icon={ArrowLeft} label="Previous step" disabled={at <= 0} onClick={() => selectNeighbour(-1)} />
      <Button
        small
        icon={ArrowRight}
        label="Next step"
        disabled={at >= nodes.length - 1}
        onClick={() => selectNeighbour(1)}
      />
      <input
        type="range"
        aria-label="Rewind to a step"
        aria-valuetext={place}
        title="Rewinds the chat, meters and bill to how they stood"
        disabled={nodes.length < 2}
        min={0}
        max={Math.max(nodes.length - 1, 1)}
        value={Math.max(at, 0)}
        onChange={(event) => select(nodes[event.target.valueAsNumber]?.id, { rewind: true })}
        className="scrubber mx-1.5 min-w-0 flex-1"
      />
      {at >= 0 && <span className="min-w-22 text-right whitespace-nowrap text-muted tabular-nums">{place}</span>}
      {rewound ? (
        <Button small className="w-21" title="Stop rewinding" onClick={() => select(nodes[at]?.id, { rewind: false })}>
          Show all
        </Button>
      ) : (
        <div className="w-21 shrink-0">{served && <SpeedButton />}</div>
      )}
    </div>
  )
}
