import { Share } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import { Button } from '@/components/ui/button'

const RunDialog = lazy(() => import('./run-dialog'))

export function RunMenu() {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button small icon={Share} label="Export, replay or compare" onClick={() => setOpen(true)} />
      <Suspense>{open && <RunDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  )
}
