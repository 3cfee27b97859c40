import { Share } from 'lucide-react'
import { useState } from 'react'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'
import type { Lesson } from '@/lib/lessons/lesson'

const RunDialog = onDemand(async () => (await import('./run-dialog')).RunDialog)

export function RunMenu({ lesson }: { lesson?: Lesson }) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button small icon={Share} label="Export, replay or diff" onClick={() => setOpen(true)} />
      {open && <RunDialog lesson={lesson} onClose={() => setOpen(false)} />}
    </>
  )
}
