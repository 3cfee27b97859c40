import { type ReactNode, useEffect, useState } from 'react'
import { useRewound, useRunState, useRunView } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { Empty, Notice } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { ForkBanner } from './fork-banner'
import { Graph } from './graph'
import { Scrubber, Toolbar } from './toolbar'

const CallTable = onDemand(async () => (await import('@/components/run/table/call-table')).CallTable)
const Overview = onDemand(async () => (await import('./overview')).Overview)

/** A graph of more lines does not fit on a screen or two. */
const FEW_LINES = 12

function GraphFoot() {
  const layout = useRunState((state) => state.layout)
  return (
    <>
      {layout && layout.lines.length > FEW_LINES && <Overview layout={layout} />}
      <Scrubber />
    </>
  )
}

/** The run's steps, as a graph or as a table. */
export function GraphPane({ welcome, actions }: { welcome?: ReactNode; actions?: ReactNode }) {
  const { newRun } = useRunView()
  const id = useRunState((state) => state.id)
  const trouble = useRunState((state) => state.trouble)
  const whole = useRunState((state) => state.whole)
  const isDrawn = whole !== undefined
  const isTable = useRunState((state) => state.view === 'table') && isDrawn
  const rewound = useRewound()
  const [controls, setControls] = useState<Element | null>(null)
  useEffect(() => void (id && CallTable.preload()), [id])
  return (
    <section aria-label={isTable ? 'Table' : 'Graph'} className="flex h-full flex-col">
      <Toolbar actions={actions}>
        {isTable && <div ref={setControls} className="flex min-w-48 flex-1 basis-0" />}
      </Toolbar>
      <ForkBanner />
      {trouble && (isDrawn || !trouble.final) && <Notice bad>{trouble.message}</Notice>}
      {isTable ? (
        <CallTable key={id} run={whole} controls={controls} />
      ) : (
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
                {welcome}
              </Empty>
            </div>
          )}
        </Graph>
      )}
      {isTable ? rewound && <Scrubber /> : <GraphFoot />}
    </section>
  )
}
