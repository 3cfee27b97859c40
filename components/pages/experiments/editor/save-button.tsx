import { Save } from 'lucide-react'
import { callWithAccess } from '@/components/api/call'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { download } from '@/components/ui/files'
import { type Design, nameOf } from '@/lib/experiments/compare/design'
import { runDataWarning } from '@/lib/experiments/compare/run-data'

interface SaveProps {
  design: Design
  /** Of the file. By default it follows the experiment's. */
  name?: string
  small?: boolean
  /** The `attempt` of the caller's `useAction`, which shows any error. */
  attempt: (work: () => unknown) => void
}

function fileNameOf(design: Design): string {
  const words =
    nameOf(design)
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  return [words.join('-').slice(0, 60), 'experiment.yaml'].filter(Boolean).join('.')
}

/** Asks first if the file would hold anything of stored runs. */
export function SaveButton({ design, name, small, attempt }: SaveProps) {
  const save = () =>
    attempt(async () => {
      const { text } = await callWithAccess('POST /api/experiments/compare/write', { body: { experiment: design } })
      download(name ?? fileNameOf(design), text)
    })
  const button = { small, icon: Save, children: name ? `Save ${name}` : 'Save as a file' }
  const warning = runDataWarning(design)
  if (!warning) return <Button {...button} onClick={() => void save()} />
  function renderDialog(close: () => void) {
    function onClick(): void {
      close()
      save()
    }
    return (
      <Dialog
        title="Save data from your runs?"
        onClose={close}
        footer={<Button onClick={close}>Cancel</Button>}
        action={{ verb: 'Save it', onClick }}
      >
        <p className="text-muted">{warning}</p>
      </Dialog>
    )
  }
  return <DialogButton {...button} renderDialog={renderDialog} />
}
