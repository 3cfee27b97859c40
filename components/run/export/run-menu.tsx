import { Share } from 'lucide-react'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'
import type { Lesson } from '@/lib/lessons/lesson'

const RunDialog = onDemand(async () => (await import('./run-dialog')).RunDialog)

export function RunMenu({ lesson }: { lesson?: Lesson }) {
  return (
    <DialogButton
      address="export"
      small
      icon={Share}
      label="Export, replay or diff"
      renderDialog={(close) => <RunDialog lesson={lesson} onClose={close} />}
    />
  )
}
