'use client'
import { ArrowLeft } from 'lucide-react'
import type { DragEvent } from 'react'
import { useAction } from '@/components/api/use-action'
import { useLiveLint } from '@/components/setup/lint/lint-store'
import { useScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { useWatchedServers } from '@/components/state/scenario/server-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { openDialog, useNavigate, useToolsLocation, useToolsPage } from '@/components/state/tools-store'
import { Button } from '@/components/ui/button'
import { textOfFile } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { useMedia } from '@/components/ui/use-media'
import { toolKeyOf } from '@/lib/tools/tool-names'
import { CatalogPane } from './catalog-pane'
import { NextStep } from './next-step'
import { StartPane } from './start-pane'
import { usePaneFocus } from './use-pane-focus'

const ToolPane = onDemand(async () => (await import('./tool-pane')).ToolPane)
const ServerPane = onDemand(async () => (await import('@/components/setup/servers/server-pane')).ServerPane)
const OpenDialog = onDemand(async () => (await import('./open-dialog')).OpenDialog)
const LintPane = onDemand(async () => (await import('@/components/setup/lint/lint-pane')).LintPane)
const SnapshotPane = onDemand(async () => (await import('./snapshot-pane')).SnapshotPane)
const TrialsPane = onDemand(async () => (await import('./trials-pane')).TrialsPane)

const carriesFiles = (event: DragEvent) => event.dataTransfer.types.includes('Files')

async function openFile(file: File): Promise<void> {
  const text = await textOfFile(file)
  openDialog({
    kind: /"(mcpServers|(mcp\.)?servers)"\s*:/.test(text) && !/"tools"\s*:\s*\[\s*\{/.test(text) ? 'server' : 'catalog',
    text,
  })
}

export function ToolsPage() {
  const navigate = useNavigate()
  const { servers } = useScenario()
  const id = useScenarios((state) => state.id)
  const place = useToolsLocation()
  const dialog = useToolsPage((state) => state.dialog)
  const narrow = useMedia('(max-width: 799px)')
  const { error, attempt } = useAction()
  const tool = usePreview().preview?.catalog.find(({ source }) => toolKeyOf(source) === place.tool)
  const [name, server] = Object.entries(servers).find(([other]) => other === place.server) ?? []
  useWatchedServers(name)
  const pane = usePaneFocus()
  useLiveLint()

  const drop = (event: DragEvent) => {
    if (!carriesFiles(event) || event.defaultPrevented) return
    event.preventDefault()
    const [file] = event.dataTransfer.files
    if (file && (!dialog || 'text' in dialog || dialog.kind === 'catalog')) attempt(() => openFile(file))
  }
  const chosen = tool ? (
    <ToolPane key={`${id} ${place.tool}`} tool={tool} />
  ) : place.view === 'lint' ? (
    <LintPane key={id} />
  ) : place.view === 'changes' ? (
    <SnapshotPane key={id} />
  ) : place.view === 'trials' ? (
    <TrialsPane key={id} />
  ) : (
    name !== undefined && server && <ServerPane key={`${id} ${name}`} name={name} server={server} />
  )
  return (
    <div
      className="flex h-full flex-col"
      onDragOver={(event) => carriesFiles(event) && event.preventDefault()}
      onDrop={drop}
    >
      {error && <Notice bad>{error}</Notice>}
      <div className="flex min-h-0 flex-1">
        {!(narrow && chosen) && (
          <div className={narrow ? 'w-full' : 'w-88 shrink-0 border-r'}>
            <CatalogPane key={id} />
          </div>
        )}
        {(chosen || !narrow) && (
          <div ref={pane} tabIndex={-1} className="flex min-w-0 flex-1 flex-col outline-none">
            {narrow && (
              <Button look="quiet" icon={ArrowLeft} className="self-start" onClick={() => navigate({})}>
                All tools
              </Button>
            )}
            {chosen || <StartPane />}
          </div>
        )}
      </div>
      <NextStep />
      {dialog && <OpenDialog dialog={dialog} />}
    </div>
  )
}
