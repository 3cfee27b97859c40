import { FlaskConical } from 'lucide-react'
import { useServed } from '@/components/api/access-store'
import { useRunState } from '@/components/state/run/run-view'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'

const MakeCaseDialog = onDemand(async () => (await import('@/components/setup/trials/make-case-dialog')).MakeCaseDialog)

/** `seq` is the event at which the model call began. */
export function MakeCaseButton({ seq }: { seq: number }) {
  const run = useRunState((state) => state.id)
  if (!useServed() || run === undefined) return null
  return (
    <DialogButton
      small
      icon={FlaskConical}
      renderDialog={(close) => <MakeCaseDialog run={run} seq={seq} onClose={close} />}
    >
      Make this a case
    </DialogButton>
  )
}
