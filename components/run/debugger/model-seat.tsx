import { useState } from 'react'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'
import type { Decision } from '@/lib/trace/run'

const ReplyDialog = onDemand(async () => (await import('./reply-dialog')).ReplyDialog)

/** The model's turn, when a person plays the model. */
export function ModelSeat({ decision }: { decision: Decision }) {
  const [open, setOpen] = useState(false)
  return (
    <section aria-label="You are the model" className="space-y-2 rounded-lg border border-decide p-2.5">
      <p>You are the model. Read your context, then ask for a tool or answer.</p>
      <Button small look="primary" onClick={() => setOpen(true)}>
        Write the reply
      </Button>
      {open && <ReplyDialog decision={decision} onClose={() => setOpen(false)} />}
    </section>
  )
}
