import { useState } from 'react'
import { useServed } from '@/components/api/access-store'
import { useRun, useRunState, useRunView } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { formatCount } from '@/lib/base/format'
import { waitingWords } from '@/lib/trace/words/waiting-words'
import { TurnView } from './turn-view'

const TURNS_AT_ONCE = 50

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
  const [count, setCount] = useState(TURNS_AT_ONCE)
  const turns = run?.main.turns ?? []
  const more = turns.length > count && (
    <li className="text-center">
      <Button small onClick={() => setCount(count + TURNS_AT_ONCE)}>
        Show {run?.imported ? 'later' : 'earlier'} turns ({formatCount(turns.length - count)})
      </Button>
    </li>
  )
  return (
    // A reversed column keeps its end in view as it grows, until the person scrolls. A trace is read from its start.
    <div
      className={`flex min-h-0 flex-1 overflow-auto px-3.5 py-1.5 ${run?.imported ? 'flex-col' : 'flex-col-reverse'}`}
    >
      <ol aria-label="Conversation" className="mb-auto space-y-4">
        {!run?.imported && more}
        {run &&
          (run.imported ? turns.slice(0, count) : turns.slice(-count)).map((turn) => (
            <TurnView key={turn.started.seq} run={run} turn={turn} />
          ))}
        {run?.imported && more}
        <WaitingAhead />
      </ol>
    </div>
  )
}
