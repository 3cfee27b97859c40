import { useServed } from '@/components/api/access-store'
import { useRun, useRunState, useRunView } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { waitingWords } from '@/lib/trace/words/waiting-words'
import { TurnView } from './turn-view'

/** While the run is rewound, its last step may still need the person. */
function WaitingAhead() {
  const { select } = useRunView()
  const served = useServed()
  const waiting = useRunState(({ run, whole }) => whole && run !== whole && waitingWords(whole))
  if (!waiting || !served) return null
  return (
    <li>
      <Notice>
        <p>The run is rewound. At its last step, it waits for {waiting}.</p>
        <Button small onClick={() => select(undefined, { rewind: false })}>
          Go to that step
        </Button>
      </Notice>
    </li>
  )
}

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
        <WaitingAhead />
      </ol>
    </div>
  )
}
