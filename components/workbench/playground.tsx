'use client'
import { useSearchParams } from 'next/navigation'
import { type ReactNode, useEffect } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'
import { GraphPane } from '@/components/graph/graph-pane'
import { Inspector } from '@/components/inspector/inspector'
import { Tabs } from '@/components/ui/tabs'
import { useMedia } from '@/components/ui/use-media'
import { addressWith } from './address'
import { BottomPane } from './bottom-pane'
import { followRun, stopFollowing } from './follow-run'
import { SidePane } from './side-pane'
import { useStepKeys } from './use-step-keys'
import { useWorkbench } from './workbench-store'

/** Browsers limit how often the address may change, and a held arrow key would pass that. */
const ADDRESS_QUIET_MS = 120

function useAddress(): void {
  const wanted = useSearchParams().get('run')
  const selected = useWorkbench((state) => state.selected)
  useEffect(() => {
    const step = new URLSearchParams(location.search).get('step') ?? undefined
    if (wanted === null) stopFollowing()
    else if (wanted !== useWorkbench.getState().id) followRun(wanted, { step })
  }, [wanted])
  useEffect(() => stopFollowing, [])
  useEffect(() => {
    const timer = setTimeout(() => {
      const { id } = useWorkbench.getState()
      if (id !== undefined && id === new URLSearchParams(location.search).get('run'))
        history.replaceState(null, '', addressWith({ run: id, step: selected }))
    }, ADDRESS_QUIET_MS)
    return () => clearTimeout(timer)
  }, [selected])
}

const HANDLE = 'bg-line outline-none hover:bg-wire focus-visible:bg-call'

function Panes({ side }: { side: ReactNode }) {
  const columns = useDefaultLayout({ id: 'turnscope.columns', onlySaveAfterUserInteractions: true })
  const rows = useDefaultLayout({ id: 'turnscope.rows', onlySaveAfterUserInteractions: true })
  return (
    <Group defaultLayout={columns.defaultLayout} onLayoutChanged={columns.onLayoutChanged}>
      <Panel id="side" defaultSize={300} minSize={260} groupResizeBehavior="preserve-pixel-size">
        {side}
      </Panel>
      <Separator aria-label="Resize the chat" className={`w-px ${HANDLE}`} />
      <Panel id="middle" minSize={320}>
        <Group orientation="vertical" defaultLayout={rows.defaultLayout} onLayoutChanged={rows.onLayoutChanged}>
          <Panel id="graph" minSize={160}>
            <GraphPane />
          </Panel>
          <Separator aria-label="Resize the graph" className={`h-px ${HANDLE}`} />
          <Panel id="bottom" defaultSize={220} minSize={40} groupResizeBehavior="preserve-pixel-size">
            <BottomPane />
          </Panel>
        </Group>
      </Panel>
      <Separator aria-label="Resize the inspector" className={`w-px ${HANDLE}`} />
      <Panel id="inspector" defaultSize={340} minSize={260} groupResizeBehavior="preserve-pixel-size">
        <Inspector />
      </Panel>
    </Group>
  )
}

const TABS = [
  { name: 'Graph', content: <GraphPane /> },
  { name: 'Inspector', content: <Inspector /> },
  { name: 'Totals', content: <BottomPane /> },
]

/** The workbench. `side` takes the place of the chat and set-up. */
export function Playground({ side = <SidePane /> }: { side?: ReactNode }) {
  useAddress()
  useStepKeys()
  const narrow = useMedia('(max-width: 899px)')
  const pane = useWorkbench((state) => state.pane)
  return narrow ? (
    <Tabs
      label="Panes"
      tabs={[{ name: 'Turn', content: side }, ...TABS]}
      value={pane}
      onChange={(name) => useWorkbench.setState({ pane: name })}
    />
  ) : (
    <Panes side={side} />
  )
}
