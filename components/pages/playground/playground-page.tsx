'use client'
import { useQueryState } from 'nuqs'
import { LiveWorkbench } from '@/components/run/workbench/live-workbench'
import { RunProvider, useRunState } from '@/components/state/run/run-view'
import { onDemand } from '@/components/ui/on-demand'
import { SidePane } from './side-pane'
import { WaysIn } from './ways-in'

const AgentPane = onDemand(async () => (await import('./agent-pane')).AgentPane)
const FirstRequest = onDemand(async () => (await import('@/components/run/stepping/step-pane')).FirstRequest)

function Playground() {
  const [agent] = useQueryState('agent')
  const hasRun = useRunState((state) => state.id !== undefined)
  const isOurs = useRunState(({ whole }) => whole !== undefined && !whole.imported)
  // A fork of the agent's run goes on in the playground.
  const isStepping = agent !== null && !isOurs
  return (
    <LiveWorkbench
      side={isStepping ? <AgentPane id={agent} /> : <SidePane />}
      instead={isStepping && !hasRun ? <FirstRequest id={agent} /> : undefined}
      welcome={<WaysIn />}
    />
  )
}

export const PlaygroundPage = () => (
  <RunProvider>
    <Playground />
  </RunProvider>
)
