import { Plus } from 'lucide-react'
import { lazy, Suspense } from 'react'
import { Chat } from '@/components/chat/chat'
import { useScenario } from '@/components/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Tabs } from '@/components/ui/tabs'
import { newRun } from './run-actions'
import { useWorkbench } from './workbench-store'

const TracePane = lazy(() => import('@/components/import/trace-pane'))
const SetupPanel = lazy(() => import('@/components/setup/setup-panel'))
const FaultsPanel = lazy(() => import('@/components/setup/faults-panel'))

export function SidePane() {
  const faults = useScenario().faults.length
  const hasRun = useWorkbench((state) => state.id !== undefined)
  const imported = useWorkbench((state) => state.whole?.imported)
  const tabs = [
    { name: 'Chat', content: <Chat /> },
    {
      name: 'Setup',
      content: (
        <Suspense>
          <SetupPanel />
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
  const aside = hasRun && (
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
