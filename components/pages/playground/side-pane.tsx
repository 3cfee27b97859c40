import { Plus } from 'lucide-react'
import { lazy, Suspense } from 'react'
import { Chat } from '@/components/run/chat/chat'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Tabs } from '@/components/ui/tabs'

const TracePane = lazy(() => import('./trace-pane'))
const SetupPanel = lazy(() => import('@/components/setup/settings/setup-panel'))
const FaultsPanel = lazy(() => import('@/components/setup/settings/faults-panel'))

export function SidePane() {
  const { newRun } = useRunView()
  const faults = useScenario().faults.length
  const id = useRunState((state) => state.id)
  const imported = useRunState((state) => state.whole?.imported)
  const tabs = [
    { name: 'Chat', content: <Chat /> },
    {
      name: 'Setup',
      content: (
        <Suspense>
          <SetupPanel run={id} onScenarioChange={newRun} />
        </Suspense>
      ),
    },
    {
      name: 'Faults',
      badge: faults > 0 && <Chip tone="warn">{faults}</Chip>,
      content: (
        <Suspense>
          <FaultsPanel />
        </Suspense>
      ),
    },
  ]
  const aside = id !== undefined && (
    <Button small icon={Plus} aria-label="New run" onClick={newRun}>
      New
    </Button>
  )
  if (imported)
    return (
      <Tabs
        key="trace"
        label="Imported trace"
        tabs={[
          {
            name: 'Trace',
            content: (
              <Suspense>
                <TracePane trace={imported} />
              </Suspense>
            ),
          },
        ]}
        aside={aside}
      />
    )
  return <Tabs label="Chat and set-up" tabs={tabs} aside={aside} />
}
