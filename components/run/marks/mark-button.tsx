import { ThumbsDown, ThumbsUp } from 'lucide-react'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'
import type { RunListing } from '@/lib/trace/listing/listing'

export const MarkDialog = onDemand(async () => (await import('./mark-dialog')).MarkDialog)

const TONES = { good: '[&>svg]:fill-good/25 [&>svg]:text-good', bad: '[&>svg]:fill-bad/25 [&>svg]:text-bad' }

/** Shows a run's mark, and opens the dialog that changes it. */
export function MarkButton({
  run,
  look = 'quiet',
  className = '',
}: {
  run: RunListing
  look?: 'plain' | 'quiet'
  className?: string
}) {
  const { id, mark } = run
  return (
    <DialogButton
      small
      look={look}
      icon={mark?.verdict === 'bad' ? ThumbsDown : ThumbsUp}
      label={mark ? `Marked ${mark.verdict}${mark.note && `: ${mark.note}`}` : 'Mark as good or bad'}
      className={`${mark ? TONES[mark.verdict] : ''} ${className}`}
      renderDialog={(close) => <MarkDialog title="Mark this run" runs={{ ids: [id] }} run={run} onClose={close} />}
    />
  )
}
