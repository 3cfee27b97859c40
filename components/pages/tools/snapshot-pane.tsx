import { keepPreviousData } from '@tanstack/react-query'
import { Camera, Download, FolderOpen, RefreshCw } from 'lucide-react'
import { currentAccess } from '@/components/api/access-store'
import { documentsOf } from '@/components/api/documents'
import { useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { ChangeList } from '@/components/setup/servers/change-list'
import { useScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { actOnServer } from '@/components/state/scenario/server-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { download, FileButton, textOfFile } from '@/components/ui/files'
import { formatMoment } from '@/components/ui/format-moment'
import { Notice, Pending } from '@/components/ui/notice'
import { Scroller } from '@/components/ui/scroller'
import { plural } from '@/lib/base/format'
import { type CatalogDiff, tallyChanges, tokensSentence } from '@/lib/tools/diff/diff-catalogs'
import { readSnapshot } from '@/lib/tools/diff/read-snapshot'
import { type Snapshot, snapshotText } from '@/lib/tools/diff/snapshot'

/** By scenario id. */
const snapshots = documentsOf<{ name: string; snapshot: Snapshot }>('catalog-snapshot')

function Diff({ diff: { changes, tokens } }: { diff: CatalogDiff }) {
  const isBreaking = changes.some(({ breaking }) => breaking)
  return (
    <>
      <output aria-label="Summary" className="block rounded-lg border p-3">
        <Chip tone={isBreaking ? 'bad' : 'good'} className="mr-1.5 font-semibold">
          {isBreaking ? 'breaking' : 'compatible'}
        </Chip>{' '}
        <span className="font-medium">{tallyChanges(changes)}.</span> {tokensSentence(tokens)}
      </output>
      {changes.length > 0 && <ChangeList changes={changes} />}
    </>
  )
}

export function SnapshotPane() {
  const { servers, tools } = useScenario()
  const id = useScenarios((state) => state.id)
  const kept = snapshots.useAll().get(id)
  const { preview } = usePreview()
  const { busy, error, attempt } = useAction()
  const { data, error: problem } = useApi(
    'POST /api/catalog',
    { body: { servers, tools, since: kept?.snapshot, access: currentAccess() } },
    { dependsOn: [preview], placeholderData: keepPreviousData },
  )
  const now = problem === undefined ? data?.snapshot : undefined
  const keep = () => now && snapshots.set(id, { name: `the snapshot of ${formatMoment(Date.now())}`, snapshot: now })
  const open = async (file: File) =>
    snapshots.set(id, { name: file.name, snapshot: readSnapshot(await textOfFile(file), file.name) })
  const reconnect = () => Promise.all(Object.keys(servers).map((name) => actOnServer(name, { type: 'reconnect' })))
  const keeping = { small: true, icon: Camera, disabled: !now?.tools.length }
  return (
    <>
      <div className="space-y-2 border-b p-3.5">
        <div>
          <h2 className="flex min-h-8 items-center text-base font-semibold">Changes</h2>
          <p className="text-muted">
            {kept
              ? `From ${kept.name} (${plural(kept.snapshot.tools.length, 'tool')}) to what your servers and tools list now, without your overrides.`
              : 'Keep a snapshot of your servers’ and your own tools, or open the last release’s. This page then shows what has changed, and whether it breaks callers.'}
          </p>
        </div>
        <div className="flex flex-wrap gap-1.5">
          {kept ? (
            <ConfirmButton
              {...keeping}
              question="Replace the snapshot?"
              detail="The catalog as it is now becomes the one to compare with."
              verb="Replace"
              onConfirm={keep}
            >
              Keep a new snapshot
            </ConfirmButton>
          ) : (
            <Button {...keeping} look="primary" onClick={keep}>
              Keep a snapshot
            </Button>
          )}
          <FileButton small icon={FolderOpen} accept=".json" onFiles={([file]) => attempt(() => open(file))}>
            Open a snapshot
          </FileButton>
          {Object.keys(servers).length > 0 && (
            <Button small icon={RefreshCw} disabled={busy} onClick={() => attempt(reconnect)}>
              Reconnect
            </Button>
          )}
          {kept && (
            <Button
              small
              look="quiet"
              icon={Download}
              className="sm:ml-auto"
              onClick={() => download('tools.json', snapshotText(kept.snapshot))}
            >
              Save the snapshot
            </Button>
          )}
        </div>
      </div>
      <Scroller label="Changes" className="min-h-0 flex-1 space-y-3 overflow-auto p-3.5">
        {error && <Notice bad>{error}</Notice>}
        {now?.tools.length === 0 && (
          <Notice>Add a server, a catalog or a tool. Built-in tools are not compared.</Notice>
        )}
        {kept && now && data?.diff ? <Diff diff={data.diff} /> : (kept ?? problem) && <Pending error={problem} />}
      </Scroller>
    </>
  )
}
