'use client'
import { FolderOpen, Play, Plus } from 'lucide-react'
import { useEffect, useState } from 'react'
import { call } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import {
  addDesign,
  experimentDrafts,
  newDraft,
  shownDraft,
  useExperimentLocation,
} from '@/components/state/experiment-drafts'
import { Button } from '@/components/ui/button'
import { FileButton } from '@/components/ui/files'
import { Empty, Notice, Pending } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { ExperimentList } from './experiment-list'
import { DESIGN_FILES, readDesign } from './editor/read-design'
import { useExperimentDrop } from './use-experiment-drop'

const Editor = onDemand(async () => (await import('./editor/editor')).Editor)
const StoredExperiment = onDemand(async () => (await import('./stored-experiment')).StoredExperiment)

/** Example dollars, enough for its whole reserve. Nothing is paid. */
const SAMPLE_LIMIT = { costUsd: 20 }

async function startSample(): Promise<string> {
  const request = await call('GET /api/experiments/compare/sample', {})
  return (await call('POST /api/experiments', { body: { kind: 'compare', request, limit: SAMPLE_LIMIT } })).id
}

function Slimmer({ run, seq }: { run: string; seq: string }) {
  const { data, error } = useApi('GET /api/experiments/compare/slimmer', { query: { run, seq: Number(seq) } })
  const { show } = useExperimentLocation()
  useEffect(() => void (data && show({ draft: addDesign(data.experiment) }, 'replace')), [data, show])
  return <Pending error={error}>Setting up the experiment…</Pending>
}

export function ExperimentsPage() {
  const { id, run, seq, draft: wanted, show } = useExperimentLocation()
  const drafts = experimentDrafts.useAll()
  const [draftId, draft] = (!id && !run && shownDraft(wanted, drafts)) || []
  // Puts the shown draft's id in the address, so that a draft added in another tab does not replace it.
  useEffect(() => {
    if (draftId && draftId !== wanted) show({ draft: draftId }, 'replace')
  }, [draftId, wanted, show])
  const [changes, setChanges] = useState(0)
  const { busy, error, attempt } = useAction()
  const showDraft = (next: string) => show({ draft: next }, next === draftId ? 'replace' : 'push')
  const openFile = (file: File) => attempt(async () => showDraft(addDesign(await readDesign(file))))
  useExperimentDrop(openFile)
  const ready = {
    icon: Play,
    once: true,
    disabled: busy,
    onClick: () => attempt(async () => show({ id: await startSample() })),
  }
  const isStart = !id && !run && !draft
  return (
    <div className="h-full overflow-auto lg:flex lg:overflow-hidden">
      <aside
        aria-label="Experiments"
        className="flex shrink-0 flex-col gap-2 border-b bg-sunken p-3 lg:w-64 lg:border-r lg:border-b-0"
      >
        <div className="flex flex-wrap gap-1.5 *:flex-1">
          <Button icon={Plus} onClick={() => showDraft(newDraft())}>
            New
          </Button>
          <FileButton icon={FolderOpen} accept={DESIGN_FILES} onFiles={([file]) => openFile(file)}>
            Open a file
          </FileButton>
          {!isStart && (
            <Button look="quiet" {...ready}>
              Run the ready experiment
            </Button>
          )}
        </div>
        {error && <Notice bad>{error}</Notice>}
        <ExperimentList chosen={id ?? draftId ?? null} changes={changes} />
      </aside>
      <div className="relative min-w-0 flex-1 lg:overflow-auto">
        <div className="mx-auto min-h-full max-w-6xl space-y-5 p-3.5 sm:p-6">
          {id ? (
            <StoredExperiment key={id} id={id} onChange={setChanges} />
          ) : run ? (
            <Slimmer run={run} seq={seq ?? ''} />
          ) : draftId && draft ? (
            <Editor key={draftId} id={draftId} draft={draft} />
          ) : (
            <div className="lg:pt-24">
              <Empty title="What do fat observations cost, and does slicing hurt?">
                <p>
                  An experiment runs the same tasks under each variant, and measures both cost and success. The ready
                  one needs no key: it reads a long file in full, through a window, and by its head alone.
                </p>
                <Button look="primary" {...ready}>
                  Run the ready experiment
                </Button>
                <p className="text-xs">
                  For your own agent or tools, choose New, or “Try a slimmer version” on a fat observation.
                </p>
              </Empty>
            </div>
          )}
        </div>
      </div>
    </div>
  )
}
