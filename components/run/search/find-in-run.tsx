import { Search } from 'lucide-react'
import { useState } from 'react'
import { useRunState } from '@/components/state/run/run-view'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'

const FindDialog = onDemand(async () => (await import('./find-dialog')).FindDialog)

/** A button that searches the run on screen. The query is kept while the dialog is closed. */
export function FindInRun() {
  const id = useRunState((state) => state.id)
  const [query, setQuery] = useState('')
  return (
    id !== undefined && (
      <DialogButton
        address="find"
        small
        look="quiet"
        icon={Search}
        label="Find in this run"
        renderDialog={(close) => <FindDialog id={id} query={query} onQuery={setQuery} onClose={close} />}
      />
    )
  )
}
