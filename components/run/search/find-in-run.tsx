import { Search } from 'lucide-react'
import dynamic from 'next/dynamic'
import { useState } from 'react'
import { useRunState } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'

const FindDialog = dynamic(() => import('./find-dialog'))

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
