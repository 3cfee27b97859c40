import { Share } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import { Button } from '@/components/ui/button'
import type { Lesson } from '@/lib/lessons/lesson'

const RunDialog = lazy(() => import('./run-dialog'))

export function RunMenu({ lesson }: { lesson?: Lesson }) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button small icon={Share} label="Export, replay or diff" onClick={() => setOpen(true)} />
      <Suspense>{open && <RunDialog lesson={lesson} onClose={() => setOpen(false)} />}</Suspense>
    </>
  )
}
