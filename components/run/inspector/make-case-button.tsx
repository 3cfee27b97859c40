import { FlaskConical } from 'lucide-react'
import { useState } from 'react'
import { useServed } from '@/components/api/access-store'
import { useRunState } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'

const MakeCaseDialog = onDemand(async () => (await import('@/components/setup/trials/make-case-dialog')).MakeCaseDialog)

/** `seq` is the event at which the model call began. */
export function MakeCaseButton({ seq }: { seq: number }) {
  const run = useRunState((state) => state.id)
  const [open, setOpen] = useState(false)
  if (!useServed() || run === undefined) return null
  return (
    <>
      <Button small icon={FlaskConical} onClick={() => setOpen(true)}>
        Make this a case
      </Button>
      {open && <MakeCaseDialog run={run} seq={seq} onClose={() => setOpen(false)} />}
    </>
  )
}
