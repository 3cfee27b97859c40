import { useRun } from '@/components/state/run/run-view'
import { TurnView } from './turn-view'

export function ConversationView() {
  const run = useRun()
  return (
    // A reversed column keeps its end in view as it grows, until the person scrolls. A trace is read from its start.
    <div
      className={`flex min-h-0 flex-1 overflow-auto px-3.5 py-1.5 ${run?.imported ? 'flex-col' : 'flex-col-reverse'}`}
    >
      <ol aria-label="Conversation" className="mb-auto space-y-4">
        {run?.main.turns.map((turn) => (
          <TurnView key={turn.started.seq} run={run} turn={turn} />
        ))}
      </ol>
    </div>
  )
}
