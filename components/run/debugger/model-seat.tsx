import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'
import type { Decision } from '@/lib/trace/run'

const ReplyDialog = onDemand(async () => (await import('./reply-dialog')).ReplyDialog)

/** The model's turn, when a person plays the model. */
export function ModelSeat({ decision }: { decision: Decision }) {
  return (
    <section aria-label="You are the model" className="space-y-2 rounded-lg border border-decide p-2.5">
      <p>You are the model. Read your context, then ask for a tool or answer.</p>
      <DialogButton small look="primary" renderDialog={(close) => <ReplyDialog decision={decision} onClose={close} />}>
        Write the reply
      </DialogButton>
    </section>
  )
}
