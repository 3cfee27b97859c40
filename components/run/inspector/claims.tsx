import { useRunState, useRunView } from '@/components/state/run/run-view'
import { LinkButton } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { textOf } from '@/lib/base/content'
import { failedCheck, type Claim } from '@/lib/trace/check'
import type { Run, Turn } from '@/lib/trace/run'

const MOST_LISTED = 100

/** What a claim's source is called, and the step that shows it. */
export function claimSource(
  seq: number | undefined,
  turn: Turn,
  run: Run | undefined,
): { name: string; step?: number } {
  const event = run?.events[seq ?? -1]
  if (event?.type === 'call-observed') return { name: run?.calls.get(event.call)?.request.name ?? 'a tool', step: seq }
  if (event?.type === 'context-packed') return { name: 'a memory', step: seq }
  if (event?.type !== 'turn-started')
    return { name: seq === 0 ? 'the system prompt' : 'the model call', step: turn.pack?.seq }
  return { name: 'the message', step: turn.thread.turns.find(({ started }) => started === event)?.input?.seq }
}

export function whereFrom({ status, kind, derivation, sources }: Claim, turn: Turn, run: Run | undefined): string {
  if (status === 'ungrounded')
    return kind === 'tool' ? 'that tool never returned a result' : 'in nothing that the model was given'
  return status === 'derived' ? `derived: ${derivation}` : `from ${claimSource(sources[0], turn, run).name}`
}

const CLAIM_TONES = { grounded: 'good', derived: 'info', ungrounded: 'bad' } as const

export function ClaimList({ turn }: { turn: Turn }) {
  const { inspect } = useRunView()
  const run = useRunState((state) => state.whole)
  const answer = textOf(turn.iterations.at(-1)?.reply?.parts ?? [])
  const claims = failedCheck(turn.output?.checks ?? []) ? [] : (turn.output?.claims ?? [])
  if (claims.length === 0) return <p className="text-muted">No figure or citation to trace.</p>
  return (
    <ul className="space-y-1">
      {claims.slice(0, MOST_LISTED).map((claim) => {
        const { step } = claim.status === 'ungrounded' ? {} : claimSource(claim.sources[0], turn, run)
        return (
          <li key={`${claim.kind}${claim.start}`} className="space-x-1.5 wrap-anywhere">
            <Chip tone={CLAIM_TONES[claim.status]}>{claim.status}</Chip>
            <code className="text-xs">{answer.slice(claim.start, claim.end)}</code>
            {step === undefined ? (
              <span className="text-muted">{whereFrom(claim, turn, run)}</span>
            ) : (
              <LinkButton className="text-muted" onClick={() => inspect(step)}>
                {whereFrom(claim, turn, run)}
              </LinkButton>
            )}
          </li>
        )
      })}
      {claims.length > MOST_LISTED && <li className="text-muted">… and {claims.length - MOST_LISTED} more</li>}
    </ul>
  )
}
