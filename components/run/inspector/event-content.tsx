import { useState } from 'react'
import { NotRecorded } from '@/components/run/steps/not-recorded'
import { useWholeEvent } from '@/components/state/run/use-whole-event'
import { Button } from '@/components/ui/button'
import { ContentView } from '@/components/ui/content/content-view'
import { Notice } from '@/components/ui/notice'
import type { RunEvent } from '@/lib/trace/events'
import { contentOf } from '@/lib/trace/content-of'
import type { Call } from '@/lib/trace/run'

/** The event that holds what the model was shown: an observation equal to its result is stored only as the result. */
export const observationEvent = ({ observed, attempts }: Call): RunEvent | undefined =>
  observed?.content ? observed : attempts.at(-1)?.ended

/** An event's content. Where only its start was sent to the browser, the rest is loaded when asked for, or at once for an image. */
export function EventContent({ event, exact }: { event: RunEvent; exact?: boolean }) {
  const [wanted, setWanted] = useState(
    () => Boolean(event.clipped) && contentOf(event).some(({ type }) => type === 'image'),
  )
  const { data, error } = useWholeEvent(wanted ? event : undefined)
  if (event.unrecorded) return <NotRecorded />
  return (
    <>
      {event.clipped && !data && (
        <p className="flex items-center justify-between gap-2 text-xs text-muted">
          This is only the start.
          <Button small disabled={wanted} onClick={() => setWanted(true)}>
            Load all of it
          </Button>
        </p>
      )}
      {error && <Notice bad>{error}</Notice>}
      <ContentView content={contentOf(data ?? event)} exact={exact} />
    </>
  )
}
