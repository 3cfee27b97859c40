import { StepPane } from '@/components/run/stepping/step-pane'
import { useRunState } from '@/components/state/run/run-view'
import { Tabs } from '@/components/ui/tabs'
import { TracePane } from './trace-pane'

/** The side of the playground while a person steps through an agent of their own. */
export function AgentPane({ id }: { id: string }) {
  const imported = useRunState((state) => state.whole?.imported)
  const trace = imported ? <TracePane trace={imported} /> : <p className="p-3.5 text-muted">Nothing is recorded yet.</p>
  const tabs = [
    { name: 'Your agent', content: <StepPane id={id} /> },
    { name: 'Trace', content: trace },
  ]
  return <Tabs label="Your agent and its trace" tabs={tabs} />
}
