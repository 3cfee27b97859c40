import { ArrowLeft, ArrowRight, Gauge } from 'lucide-react'
import { useMemo } from 'react'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Empty, Notice } from '@/components/ui/notice'
import { type Speed, useSpeed } from '@/components/workbench/pace'
import { newRun } from '@/components/workbench/run-actions'
import { walk } from '@/components/workbench/use-step-keys'
import { select, shownNode, useWorkbench } from '@/components/workbench/workbench-store'
import { useScenario } from '@/components/scenario/scenario-store'
import { formatCount, plural } from '@/lib/text/format'
import { isFailure } from '@/lib/trace/step'
import { Graph } from './graph'
import type { Placed } from './layout'
import { Meters } from './meters'

const NEXT_SPEED: Record<Speed, Speed> = { Slow: 'Normal', Normal: 'Fast', Fast: 'Instant', Instant: 'Slow' }

function SpeedButton() {
  const { speed } = useSpeed()
  if (useScenario().model.provider !== 'scripted') return null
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
  const next = nodes.find((node) => node.index > from) ?? nodes[0]
  return (
    next && (
      <button type="button" title="Go to the next" className="min-h-6" onClick={() => select(next.id)}>
        <Chip tone={tone}>{text}</Chip>
      </button>
    )
  )
}

function Toolbar() {
  const nodes = useWorkbench((state) => state.layout?.nodes)
  const shown = useWorkbench(shownNode)
  const [errors = [], retries = []] = useMemo(
    () => [nodes?.filter(({ step }) => isFailure(step)), nodes?.filter(({ link }) => link)],
    [nodes],
  )
  let turn = shown?.step.turn
  while (turn?.thread.parent) turn = turn.thread.parent.iteration.turn
  const [at, count] = [shown?.index ?? -1, nodes?.length ?? 0]
  return (
    <div className="flex min-h-10 shrink-0 flex-wrap items-center justify-between gap-x-4 gap-y-1 border-b px-3 py-1">
      <div className="flex items-center gap-1.5">
        <Button small icon={ArrowLeft} label="Previous step" disabled={at <= 0} onClick={() => walk(-1)} />
        <Button small icon={ArrowRight} label="Next step" disabled={at >= count - 1} onClick={() => walk(1)} />
        <span className="px-1 whitespace-nowrap text-muted tabular-nums">
          {shown ? `Step ${formatCount(at + 1)} of ${formatCount(count)}` : 'No steps yet'}
        </span>
        <Jump nodes={errors} from={at} tone="bad" text={plural(errors.length, 'error')} />
        <Jump nodes={retries} from={at} tone="warn" text={plural(retries.length, 'retry', 'retries')} />
        <SpeedButton />
      </div>
      {turn && <Meters turn={turn} />}
    </div>
  )
}

export function GraphPane() {
  const id = useWorkbench((state) => state.id)
  const trouble = useWorkbench((state) => state.trouble)
  const isDrawn = useWorkbench((state) => state.layout !== undefined)
  return (
    <section aria-label="Graph" className="flex h-full flex-col">
      <Toolbar />
      {trouble && (isDrawn || !trouble.final) && <Notice bad>{trouble.message}</Notice>}
      <Graph key={id}>
        {trouble?.final ? (
          <Empty title="This run cannot be opened">
            <p>{trouble.message}</p>
            <Button onClick={newRun}>Start a new run</Button>
          </Empty>
        ) : id ? (
          <p className="m-auto text-muted">Loading the run…</p>
        ) : (
          <div className="m-auto">
            <Empty title="A model can only ask">
              <p>
                It writes a request for a tool. Code checks that request, carries it out and shapes the reply, and the
                model decides again.
              </p>
              <p>Press Run in the chat to watch each step appear here.</p>
            </Empty>
          </div>
        )}
      </Graph>
    </section>
  )
}
