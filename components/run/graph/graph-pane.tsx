import type { ReactNode } from 'react'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { Empty, Notice } from '@/components/ui/notice'
import { ForkBanner } from './fork-banner'
import { Graph } from './graph'
import { Scrubber, Toolbar } from './toolbar'

export function GraphPane({ welcome, actions }: { welcome?: ReactNode; actions?: ReactNode }) {
  const { newRun } = useRunView()
  const id = useRunState((state) => state.id)
  const trouble = useRunState((state) => state.trouble)
  const isDrawn = useRunState((state) => state.layout !== undefined)
  return (
    <section aria-label="Graph" className="flex h-full flex-col">
      <Toolbar actions={actions} />
      <ForkBanner />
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
              {welcome}
            </Empty>
          </div>
        )}
      </Graph>
      <Scrubber />
    </section>
  )
}
