import { Code, Copy, Download, FolderOpen, Save, Trash2, Undo2 } from 'lucide-react'
import { useState } from 'react'
import { currentAccess } from '@/components/api/access-store'
import { useAction } from '@/components/api/use-action'
import { deleteScenario, discardDraft, saveScenario } from '@/components/state/scenario/save-scenario'
import { currentScenario, editScenario, openDraft, useScenarios } from '@/components/state/scenario/scenario-store'
import { useMayDelete } from '@/components/state/use-may-delete'
import { Button, IconButton } from '@/components/ui/button'
import { CodeField } from '@/components/ui/fields/code-field'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Dialog } from '@/components/ui/dialog'
import { download, FileButton, textOfFile } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { useUnsent } from '@/components/ui/fields/use-unsent'
import { removeSecrets } from '@/lib/redaction/secrets'
import { CodeButton } from './code-button'
import { OwnModel } from './own-model'

const yaml = () => import('@/lib/scenario/scenario-file')

function YamlDialog({ initial, onClose }: { initial: string; onClose: () => void }) {
  const [text, setText] = useUnsent(`yaml ${initial}`, initial)
  const { error, attempt } = useAction()
  const apply = async () => {
    const { readScenario } = await yaml()
    // Optional settings that the text leaves out are cleared, not kept.
    const cleared = Object.fromEntries(Object.keys(currentScenario()).map((key) => [key, undefined]))
    editScenario({ ...cleared, ...readScenario(text, 'The text') })
    setText(undefined)
    onClose()
  }
  const action = { verb: 'Apply', onClick: () => attempt(apply) }
  return (
    <Dialog wide title="Edit the scenario as YAML" onClose={onClose} action={action}>
      {error && <Notice bad>{error}</Notice>}
      <CodeField bare focused language="yaml" rows={28} label="Scenario YAML" value={text} onChange={setText} />
    </Dialog>
  )
}

async function downloadYaml(): Promise<void> {
  const { keys, secrets } = currentAccess()
  const { value } = removeSecrets(currentScenario(), { keys: Object.values({ ...keys, ...secrets }), shapes: true })
  download(`${value.name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}.yaml`, (await yaml()).writeScenario(value))
}

export function ScenarioActions({ onOpened }: { onOpened: () => void }) {
  const { id, entries, drafts } = useScenarios()
  const { error, busy, attempt } = useAction()
  const [text, setText] = useState<string>()
  const entry = entries.find((other) => other.id === id)
  const mayDelete = useMayDelete('scenario', entry?.version)
  const edited = id in drafts
  const changed = edited || !entry

  const open = async (file: File) => {
    openDraft((await yaml()).readScenario(await textOfFile(file), file.name))
    onOpened()
  }
  return (
    <>
      <div className="flex flex-wrap gap-1">
        <Button small icon={Save} disabled={busy || !changed} onClick={() => attempt(saveScenario)}>
          Save
        </Button>
        <Button
          small
          icon={Code}
          onClick={() => attempt(async () => setText((await yaml()).writeScenario(currentScenario())))}
        >
          YAML
        </Button>
        <CodeButton>Code</CodeButton>
        <div className="flex flex-1 justify-end">
          <IconButton
            icon={Copy}
            label="Duplicate"
            disabled={busy}
            once
            onClick={() => attempt(() => saveScenario({ asCopy: true }))}
          />
          <IconButton icon={Download} label="Download as YAML" onClick={() => attempt(downloadYaml)} />
          <FileButton
            small
            look="quiet"
            icon={FolderOpen}
            label="Open a scenario file"
            accept=".yaml,.yml,.json"
            onFiles={([file]) => attempt(() => open(file))}
          />
          {edited ? (
            <ConfirmButton
              small
              look="quiet"
              icon={Undo2}
              label="Discard edits"
              verb="Discard"
              question="Discard your edits?"
              detail="The changes that you have not saved will be gone."
              onConfirm={discardDraft}
            />
          ) : (
            <ConfirmButton
              small
              look="quiet"
              icon={Trash2}
              label="Delete scenario"
              disabled={!entry || entry.builtin || !mayDelete(id)}
              verb="Delete"
              question="Delete this scenario?"
              detail="Runs that used it keep their own copy."
              onConfirm={() => attempt(deleteScenario)}
            />
          )}
        </div>
      </div>
      {error && <Notice bad>{error}</Notice>}
      <OwnModel />
      {text !== undefined && <YamlDialog initial={text} onClose={() => setText(undefined)} />}
    </>
  )
}
