import { lazy, Suspense, useState } from 'react'
import { Button } from '@/components/ui/button'
import type { Decision } from '@/lib/trace/run'

const ReplyDialog = lazy(() => import('./reply-dialog'))

/** The model's turn, when a person plays the model. */
export function ModelSeat({ decision }: { decision: Decision }) {
  const [open, setOpen] = useState(false)
  return (
    <section aria-label="You are the model" className="space-y-2 rounded-lg border border-decide p-2.5">
      <p>You are the model. Read your context, then ask for a tool or answer.</p>
      <Button small look="primary" onClick={() => setOpen(true)}>
        Write the reply
      </Button>
      <Suspense>{open && <ReplyDialog decision={decision} onClose={() => setOpen(false)} />}</Suspense>
    </section>
  )
}
