import type { ReactNode } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'
import { GraphPane } from '@/components/graph/graph-pane'
import { Inspector } from '@/components/inspector/inspector'
import { Tabs } from '@/components/ui/tabs'
import { useMedia } from '@/components/ui/use-media'
import { BottomPane } from './bottom-pane'
import { useStepKeys } from './use-step-keys'
import { useWorkbench } from './workbench-store'

interface PanesProps {
  side: ReactNode
  graph: ReactNode
}

const HANDLE = 'bg-line outline-none hover:bg-wire focus-visible:bg-call'

function Panes({ side, graph }: PanesProps) {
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
            {graph}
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

/** Shows whatever run is in the store: live, stored, imported or exported. `welcome` joins the graph while there is none. */
export function Workbench({ side, welcome }: { side: ReactNode; welcome?: ReactNode }) {
  useStepKeys()
  const narrow = useMedia('(max-width: 899px)')
  const pane = useWorkbench((state) => state.pane)
  const graph = <GraphPane welcome={welcome} />
  if (!narrow) return <Panes side={side} graph={graph} />
  const tabs = [
    { name: 'Turn', content: side },
    { name: 'Graph', content: graph },
    { name: 'Inspector', content: <Inspector /> },
    { name: 'Totals', content: <BottomPane /> },
  ]
  return <Tabs label="Panes" tabs={tabs} value={pane} onChange={(name) => useWorkbench.setState({ pane: name })} />
}
