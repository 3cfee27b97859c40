import type { ReactNode } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'
import { GraphPane } from '@/components/run/graph/graph-pane'
import { useStepKeys } from '@/components/run/graph/use-step-keys'
import { Inspector } from '@/components/run/inspector/inspector'
import { useWorkbench } from '@/components/state/run/run-store'
import { Tabs } from '@/components/ui/tabs'
import { useMedia } from '@/components/ui/use-media'
import { BottomPane } from './bottom-pane'

interface PanesProps {
  side: ReactNode
  graph: ReactNode
  below: boolean
}

const HANDLE = 'bg-line outline-none hover:bg-wire focus-visible:bg-call'

function Split({ id, vertical, children }: { id: string; vertical?: boolean; children: ReactNode }) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: `turnscope.${id}`,
    onlySaveAfterUserInteractions: true,
  })
  return (
    <Group
      orientation={vertical ? 'vertical' : 'horizontal'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {children}
    </Group>
  )
}

/** Where three columns would hide lanes of the graph, the inspector goes `below` it. */
function Panes({ side, graph, below }: PanesProps) {
  const inspector = (
    <>
      <Separator aria-label="Resize the inspector" className={`w-px ${HANDLE}`} />
      <Panel id="inspector" defaultSize={340} minSize={260} groupResizeBehavior="preserve-pixel-size">
        <Inspector />
      </Panel>
    </>
  )
  return (
    <Split id={below ? 'two-columns' : 'columns'}>
      <Panel id="side" defaultSize={300} minSize={260} groupResizeBehavior="preserve-pixel-size">
        {side}
      </Panel>
      <Separator aria-label="Resize the chat" className={`w-px ${HANDLE}`} />
      <Panel id="middle" minSize={320}>
        <Split id={below ? 'two-columns-rows' : 'rows'} vertical>
          <Panel id="graph" minSize={160}>
            {graph}
          </Panel>
          <Separator aria-label="Resize the graph" className={`h-px ${HANDLE}`} />
          <Panel id="bottom" defaultSize={below ? '40%' : 220} minSize={40} groupResizeBehavior="preserve-pixel-size">
            {below ? (
              <Split id="below">
                <Panel id="totals" minSize={260}>
                  <BottomPane />
                </Panel>
                {inspector}
              </Split>
            ) : (
              <BottomPane />
            )}
          </Panel>
        </Split>
      </Panel>
      {!below && inspector}
    </Split>
  )
}

/** Shows whatever run is in the store: live, stored, imported or exported. `welcome` joins the graph while there is none. */
export function Workbench({ side, welcome }: { side: ReactNode; welcome?: ReactNode }) {
  useStepKeys()
  const narrow = useMedia('(max-width: 899px)')
  const below = useMedia('(max-width: 1259px)')
  const pane = useWorkbench((state) => state.pane)
  const graph = <GraphPane welcome={welcome} />
  if (!narrow) return <Panes key={String(below)} side={side} graph={graph} below={below} />
  const tabs = [
    { name: 'Turn', content: side },
    { name: 'Graph', content: graph },
    { name: 'Inspector', content: <Inspector /> },
    { name: 'Totals', content: <BottomPane /> },
  ]
  return <Tabs label="Panes" tabs={tabs} value={pane} onChange={(name) => useWorkbench.setState({ pane: name })} />
}
