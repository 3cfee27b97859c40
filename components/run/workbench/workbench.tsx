import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Group, Panel, Separator, useDefaultLayout, usePanelCallbackRef } from 'react-resizable-panels'
import { useStepKeys } from '@/components/run/graph/use-step-keys'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { Tabs } from '@/components/ui/tabs'
import { useMedia } from '@/components/ui/use-media'
import { BottomPane } from './bottom-pane'

interface WorkbenchProps {
  side: ReactNode
  graph: ReactNode
  inspector: ReactNode
}

const HANDLE = 'bg-line outline-offset-0 hover:bg-wire focus-visible:z-20'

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

const TAB_ROW = 40

/** Under the graph. On a laptop it folds to its row of tabs while the table is shown, to leave room for the lines. */
function TotalsPanel() {
  const [panel, setPanel] = usePanelCallbackRef()
  const [isFolded, setFolded] = useState(false)
  const isShort = useMedia('(max-height: 959px)')
  const isTable = useRunState((state) => state.view === 'table')
  const needsRoom = isShort && isTable
  const madeRoom = useRef(false)
  // It does not unfold in a clean-up, which would also run on leaving the page, when the panel's methods throw.
  useEffect(() => {
    if (!panel || needsRoom === madeRoom.current) return
    madeRoom.current = needsRoom
    if (needsRoom) panel.collapse()
    else panel.expand()
  }, [panel, needsRoom])
  return (
    <Panel
      id="bottom"
      panelRef={setPanel}
      defaultSize={220}
      minSize={120}
      collapsible
      collapsedSize={TAB_ROW}
      groupResizeBehavior="preserve-pixel-size"
      onResize={({ inPixels }) => setFolded(inPixels < TAB_ROW + 1)}
    >
      <BottomPane isFolded={isFolded} onFold={(fold) => (fold ? panel?.collapse() : panel?.expand())} />
    </Panel>
  )
}

/** Where three columns would hide lanes of the graph, the inspector goes `below` it. */
function Panes({ side, graph, inspector, below }: WorkbenchProps & { below: boolean }) {
  const isTight = useMedia('(max-width: 1399px)')
  const inspectorPanel = (
    <>
      <Separator aria-label="Resize the inspector" className={`w-px ${HANDLE}`} />
      <Panel
        id="inspector"
        defaultSize={isTight && !below ? 290 : 340}
        minSize={260}
        groupResizeBehavior="preserve-pixel-size"
      >
        {inspector}
      </Panel>
    </>
  )
  return (
    <Split id={below ? 'two-columns' : 'columns'}>
      <Panel
        id="side"
        defaultSize={isTight && !below ? 260 : 300}
        minSize={260}
        groupResizeBehavior="preserve-pixel-size"
      >
        {side}
      </Panel>
      <Separator aria-label="Resize the chat" className={`w-px ${HANDLE}`} />
      <Panel id="middle" minSize={320}>
        <Split key={String(below)} id={below ? 'two-columns-rows' : 'rows'} vertical>
          <Panel id="graph" minSize={160}>
            {graph}
          </Panel>
          <Separator aria-label="Resize the graph" className={`h-px ${HANDLE}`} />
          {below ? (
            <Panel id="bottom" defaultSize="40%" minSize={TAB_ROW} groupResizeBehavior="preserve-pixel-size">
              <Split id="below">
                <Panel id="totals" minSize={260}>
                  <BottomPane />
                </Panel>
                {inspectorPanel}
              </Split>
            </Panel>
          ) : (
            <TotalsPanel />
          )}
        </Split>
      </Panel>
      {!below && inspectorPanel}
    </Split>
  )
}

/** Shows whatever run is in the store: live, stored, imported or exported. */
export function Workbench({ side, graph, inspector }: WorkbenchProps) {
  const { setState } = useRunView()
  useStepKeys()
  const narrow = useMedia('(max-width: 899px)')
  const below = useMedia('(max-width: 1259px)')
  const pane = useRunState((state) => state.pane)
  if (!narrow) return <Panes side={side} graph={graph} inspector={inspector} below={below} />
  const tabs = [
    { name: 'Turn', content: side },
    { name: 'Graph', content: graph },
    { name: 'Inspector', content: inspector },
    { name: 'Totals', content: <BottomPane /> },
  ]
  return <Tabs label="Panes" tabs={tabs} value={pane} onChange={(name) => setState({ pane: name })} />
}
