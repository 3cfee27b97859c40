import { ThumbsDown, ThumbsUp } from 'lucide-react'
import { useState } from 'react'
import { call } from '@/components/api/call'
import { announce, refetch } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Dialog } from '@/components/ui/dialog'
import { TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import type { RunSelection } from '@/lib/engine/runs/runs'
import { MOST_NOTE_CHARS } from '@/lib/trace/labels/labels'
import type { Mark } from '@/lib/trace/labels/labels-schema'
import type { RunListing } from '@/lib/trace/listing/listing'

interface MarkDialogProps {
  title: string
  runs: RunSelection
  /** Where it is one run. */
  run?: RunListing
  onClose: () => void
}

export function MarkDialog({ title, onClose, ...given }: MarkDialogProps) {
  // Kept as they were when it opened, since new runs move the rows of the list.
  const [{ runs, run }] = useState(given)
  const [note, setNote] = useState(run?.mark?.note ?? '')
  const { busy, error, attempt } = useAction()
  const save = (mark: Mark | null) =>
    attempt(async () => {
      await call('POST /api/runs/mark', { body: { runs, mark } })
      announce('GET /api/runs/{id}/listing')
      await Promise.all([refetch('GET /api/runs/version'), refetch('GET /api/runs/{id}/listing')])
      onClose()
    })
  const lookOf = (verdict: Mark['verdict']) => (run?.mark?.verdict === verdict ? 'primary' : 'plain')
  const footer = (
    <>
      {(!run || run.mark) && (
        <Button look="quiet" className="mr-auto" disabled={busy} onClick={() => save(null)}>
          Remove the mark
        </Button>
      )}
      <Button look={lookOf('good')} icon={ThumbsUp} disabled={busy} onClick={() => save({ verdict: 'good', note })}>
        Mark good
      </Button>
      <Button look={lookOf('bad')} icon={ThumbsDown} disabled={busy} onClick={() => save({ verdict: 'bad', note })}>
        Mark bad
      </Button>
    </>
  )
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      {run && (
        <div className="space-y-1.5">
          <p className="wrap-anywhere">{run.title || 'Untitled'}</p>
          <p className="flex flex-wrap gap-1">
            {Object.entries(run.labels).map(([key, value]) => (
              <Chip key={key} className="max-w-full truncate">
                {key}: {value}
              </Chip>
            ))}
          </p>
        </div>
      )}
      <TextArea
        label="Note"
        rows={3}
        maxLength={MOST_NOTE_CHARS}

        hint="Say what went wrong or right. A task made from a bad run is judged by its note."
        value={note}
        onChange={setNote}
      />
      {error && <Notice bad>{error}</Notice>}
    </Dialog>
  )
}
