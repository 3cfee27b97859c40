import type { ComponentType } from 'react'
import type { Placed } from '@/components/state/run/layout'
import { shownNode } from '@/components/state/run/run-store'
import { useRunState } from '@/components/state/run/run-view'
import { Empty } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { Tabs } from '@/components/ui/tabs'
import { decisionOf } from '@/lib/trace/step'
import { PROXY_SOURCE, traceAt, importedOf } from '@/lib/trace/traced'

const StepTab = onDemand(async () => (await import('./step-tab')).StepTab)
const ContextTab = onDemand(async () => (await import('./context-tab')).ContextTab)
const RawTab = onDemand(async () => (await import('./raw-tab')).RawTab)

export function Inspector({ StepAction }: { StepAction?: ComponentType<{ node: Placed }> }) {
  const node = useRunState(shownNode)
  const run = useRunState((state) => state.id)
  const decision = node && decisionOf(node.step)
  const traced = node && importedOf(node.step)
  const imported = useRunState((state) => state.whole?.imported)
  const isRecorded = useRunState((state) => state.whole?.source === PROXY_SOURCE)
  const none = node ? (
    <Empty title="No model call">
      {traced ? 'The trace does not record one here.' : 'Nothing has been sent to a model in this turn.'}
    </Empty>
  ) : (
    <Empty title="No step yet">Run a turn, then pick a step on the graph. The arrow keys walk through them.</Empty>
  )
  const key = `${run} ${decision?.started.seq}`
  const tabs = [
    { name: 'Step', content: node ? <StepTab key={`${run} ${node.id}`} node={node} /> : none },
    { name: 'Context', content: decision ? <ContextTab key={key} decision={decision} /> : none },
    {
      name: 'Raw',
      content:
        decision && traceAt(decision.iteration.turn, decision.started) && !(imported && isRecorded) ? (
          <Empty title="Not recorded">This call is from a trace. The Context tab shows what it held.</Empty>
        ) : decision ? (
          <RawTab key={key} decision={decision} />
        ) : (
          none
        ),
    },
  ]
  // A trace is kept as events, without its requests and responses, unless the proxy recorded it.
  const offered = tabs.filter(({ name }) => !imported || isRecorded || name !== 'Raw')
  return <Tabs label="Inspector" tabs={offered} aside={node && StepAction && <StepAction node={node} />} />
}
