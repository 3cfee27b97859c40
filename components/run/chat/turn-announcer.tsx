import { useRun } from '@/components/state/run/run-view'

/** Tells a screen reader that the turn has stopped or is waiting. */
export function TurnAnnouncer() {
  const run = useRun()
  const stopped = run?.main.turns.at(-1)?.stopped
  return (
    <output className="sr-only">
      {stopped ? `The turn stopped: ${stopped.reason}` : (run?.paused ?? run?.asked) && 'The turn is waiting for you'}
    </output>
  )
}
