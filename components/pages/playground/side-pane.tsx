import { Plus } from 'lucide-react'
import { Chat } from '@/components/run/chat/chat'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { onDemand } from '@/components/ui/on-demand'
import { Tabs } from '@/components/ui/tabs'
import { WaysIn } from './ways-in'

const TracePane = onDemand(async () => (await import('./trace-pane')).TracePane)
const SetupPanel = onDemand(async () => (await import('@/components/setup/settings/setup-panel')).SetupPanel)
const FaultsPanel = onDemand(async () => (await import('@/components/setup/settings/faults-panel')).FaultsPanel)

export function SidePane() {
  const { newRun } = useRunView()
  const faults = useScenario().faults.length
  const id = useRunState((state) => state.id)
  const imported = useRunState((state) => state.whole?.imported)
  // A small screen opens on the chat, with the graph and its ways in behind a tab.
  const waysIn = (
    <div className="min-[900px]:hidden">
      <WaysIn />
    </div>
  )
  const tabs = [
    { name: 'Chat', content: <Chat welcome={waysIn} /> },
    { name: 'Setup', content: <SetupPanel run={id} onScenarioChange={newRun} /> },
    { name: 'Faults', badge: faults > 0 && <Chip tone="warn">{faults}</Chip>, content: <FaultsPanel /> },
  ]
  const aside = id !== undefined && (
    <Button small icon={Plus} aria-label="New run" onClick={newRun}>
      New
    </Button>
  )
  if (!imported) return <Tabs label="Chat and set-up" tabs={tabs} aside={aside} />
  const trace = { name: 'Trace', content: <TracePane trace={imported} /> }
  return <Tabs key="trace" label="Imported trace" tabs={[trace]} aside={aside} />
}
