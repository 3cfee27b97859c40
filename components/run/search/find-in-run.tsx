import { Search } from 'lucide-react'
import { useState } from 'react'
import { useRunState } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'

const FindDialog = onDemand(async () => (await import('./find-dialog')).FindDialog)

/** A button that searches the run on screen. The query is kept while the dialog is closed. */
export function FindInRun() {
  const id = useRunState((state) => state.id)
  const [open, setOpen] = useState(false)
  const [query, setQuery] = useState('')
  return (
    id !== undefined && (
      <>
        <Button small look="quiet" icon={Search} label="Find in this run" onClick={() => setOpen(true)} />
        {open && <FindDialog id={id} query={query} onQuery={setQuery} onClose={() => setOpen(false)} />}
      </>
    )
  )
}
