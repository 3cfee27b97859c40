import { Download, FolderOpen, Plus, Sparkles, Trash2 } from 'lucide-react'
import { type DragEvent, useState } from 'react'
import { call } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { CaseTable } from '@/components/setup/trials/case-table'
import { ReplaceCasesDialog } from '@/components/setup/trials/replace-cases-dialog'
import { usableCases } from '@/components/setup/trials/usable-cases'
import { WriteDialog } from '@/components/setup/trials/write-dialog'
import { addCases, caseSets, changeCases, useCases } from '@/components/state/scenario/cases-store'
import { editedAs, openDraft, useScenarios } from '@/components/state/scenario/scenario-store'
import { Button, LinkButton } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { download, FileButton, textOfFile } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import type { Case } from '@/lib/experiments/selection/case'
import { SAMPLE_CASES, SAMPLE_SCENARIO } from '@/lib/experiments/selection/sample'
import { TrialOptions } from './trial-options'

async function casesIn(chosen: File[]): Promise<Case[]> {
  const files = await Promise.all(chosen.map(async (file) => ({ name: file.name, text: await textOfFile(file) })))
  return (await call('POST /api/experiments/cases/read', { body: { files } })).cases
}

function openSample(): void {
  openDraft(SAMPLE_SCENARIO, { pinned: true })
  changeCases(() => SAMPLE_CASES)
}

function NoCases() {
  const scenarios = useScenarios()
  const sets = caseSets.useAll()
  const nameOf = (id: string) => editedAs(id, scenarios)?.name
  return (
    <div className="space-y-2.5 rounded-lg border border-dashed p-5 text-muted">
      <h3 className="font-semibold text-ink">No cases yet</h3>
      <p className="max-w-xl">
        A case is a prompt and the tool that it should lead to. Type some, drop a YAML, JSON, CSV or BFCL file here, or
        pick a decide step in the playground and choose “Make this a case”. Twenty is a good start.
      </p>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Button look="primary" onClick={openSample}>
          Open the sample, which needs no key
        </Button>
        {[...sets].slice(-3).map(([id, cases]) => (
          <LinkButton key={id} className="text-left text-ink" onClick={() => void addCases(cases)}>
            Copy the {plural(cases.length, 'case')} of “{nameOf(id) ?? 'an earlier scenario'}”
          </LinkButton>
        ))}
      </div>
    </div>
  )
}

export function CasesEditor() {
  const cases = useCases()
  const [writing, setWriting] = useState(false)
  const { error, attempt } = useAction()
  const [opened, setOpened] = useState<Case[]>()
  const open = (files: File[]) =>
    files.length > 0 && attempt(() => (cases.length === 0 ? addCases(casesIn(files)) : casesIn(files).then(setOpened)))
  const save = async () => {
    const { writeYaml } = await import('@/lib/base/write-yaml')
    const usable = usableCases(cases)
    if (usable.problem) throw new Error(usable.problem)
    download('cases.yaml', writeYaml(usable.cases))
  }
  const drop = (event: DragEvent) => {
    if (event.dataTransfer.files.length > 0) event.preventDefault()
    open([...event.dataTransfer.files])
  }
  return (
    <div className="flex min-h-full items-stretch max-xl:flex-col" onDrop={drop}>
      <div className="min-w-0 flex-1 space-y-3 p-3.5">
        <div className="flex flex-wrap gap-1.5">
          <Button small icon={Plus} onClick={() => void addCases([{ prompt: '', tool: '' }])}>
            Add a case
          </Button>
          <FileButton
            small
            multiple
            icon={FolderOpen}
            accept=".yaml,.yml,.json,.jsonl,.ndjson,.csv,.tsv,.txt"
            onFiles={open}
          >
            Open files
          </FileButton>
          <Button small icon={Sparkles} onClick={() => setWriting(true)}>
            Have the model write some
          </Button>
          {cases.length > 0 && (
            <>
              <Button small look="quiet" icon={Download} className="sm:ml-auto" onClick={() => attempt(save)}>
                Save as YAML
              </Button>
              <ConfirmButton
                small
                look="quiet"
                icon={Trash2}
                label="Remove all cases"
                question={`Remove ${plural(cases.length, 'case')}?`}
                detail="Stored results keep the cases that they used."
                verb="Remove"
                onConfirm={() => changeCases(() => [])}
              />
            </>
          )}
        </div>
        {error && <Notice bad>{error}</Notice>}
        {cases.length === 0 ? <NoCases /> : <CaseTable cases={cases} />}
      </div>
      {cases.length > 0 && <TrialOptions cases={cases} />}
      {opened && <ReplaceCasesDialog opened={opened} onClose={() => setOpened(undefined)} />}
      {writing && <WriteDialog onClose={() => setWriting(false)} />}
    </div>
  )
}
