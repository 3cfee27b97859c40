import { useState } from 'react'
import { documentKey, type PendingEdit, resolve, useReplica } from '@/components/api/replica'
import { editedAs } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import type { DocumentKind } from '@/lib/engine/documents'

const WORDS: Record<DocumentKind, string> = {
  'scenario-draft': 'the scenario',
  'tool-draft': 'a tool',
  'experiment-draft': 'an experiment',
  'agent-command': 'the command of an agent',
  'pinned-model': 'the model',
  cases: 'the cases',
  'trial-options': 'the trial',
  'catalog-snapshot': 'the snapshot',
  'replaced-wording': 'a description',
  'call-arguments': 'the arguments of a call by hand',
  limit: 'a spending limit',
  choice: 'the model',
  consent: 'what you have allowed',
  lesson: 'a lesson',
  progress: 'your progress',
}

function Unstored({ edit, onHide }: { edit: PendingEdit; onHide: () => void }) {
  const name = editedAs(edit.id)?.name
  return (
    <div className="flex flex-wrap items-center gap-2 border-b bg-bad/10 px-3.5 py-1.5">
      <p className="min-w-0 flex-1 basis-80 wrap-anywhere">
        Your change to {WORDS[edit.kind]}
        {name && ` (${name})`} is only in this browser so far. {edit.problem?.message}
      </p>
      {edit.problem?.type === 'conflict' ? (
        <>
          <Button small onClick={() => resolve(edit, 'mine')}>
            Keep mine
          </Button>
          <Button small onClick={() => resolve(edit, 'stored')}>
            Use the other tab’s
          </Button>
        </>
      ) : (
        <Button small onClick={onHide}>
          Hide
        </Button>
      )}
    </div>
  )
}

/** The changes that the store has not taken, and why. */
export function UnstoredEdits() {
  const edits = useReplica((state) => state.edits)
  const [hidden, setHidden] = useState<string[]>([])
  const idOf = (edit: PendingEdit) => `${documentKey(edit)} ${edit.problem?.type}`
  const shown = [...edits.values()].filter((edit) => edit.problem && !hidden.includes(idOf(edit)))
  if (shown.length === 0) return null
  return (
    <section aria-label="Changes not stored" role="alert" className="max-h-32 shrink-0 overflow-auto">
      {shown.map((edit) => (
        <Unstored key={documentKey(edit)} edit={edit} onHide={() => setHidden([...hidden, idOf(edit)])} />
      ))}
    </section>
  )
}
