import { isCopied } from './copied'
import type { RunEvent } from './events'
import { outcomeOf } from './outcome'
import { type Call, guardedArgs, type Run } from './run'
import { identityOf } from '../scenario/identity'

export type AuditEntry = {
  /** ISO 8601, in UTC. */
  time: string
  action: 'approved' | 'approved for the run' | 'denied' | 'called' | 'answered'
  /** Who decided; for a call, what let it run. */
  by: string
  user: string
  tenant: string
  tool: string
  effect: string
  arguments: string
  /** What really became of the call, even where a fork showed the model something else. */
  outcome: string
  observationSha256: string
  note: string
  /** The run that a fork took this entry over from. It happened there, and not again. */
  copiedFrom: string
  /** What a person changed when forking: `arguments`, `observation` or both. */
  edited: string
  /** The event that this entry stands for. */
  seq: number
  /** The event of the step that shows it. */
  step: number
}

/** A fork with new arguments goes on by guarding that call. */
function callsWithEditedArguments({ events }: Run): Set<string> {
  const calls = new Set<string>()
  let isNext = false
  for (const event of events) {
    if (event.type === 'run-forked') isNext ||= event.edits.includes('arguments')
    if (event.type !== 'call-guarded' || !isNext) continue
    calls.add(event.call)
    isNext = false
  }
  return calls
}

function entriesOf(run: Run, call: Call, hasEditedArguments: boolean): AuditEntry[] {
  const { tool, decided, observed, guard } = call
  if (!tool || tool.source.kind === 'trace') return []
  const identity = identityOf(call.iteration.turn.setup.scenario)
  const edited = [hasEditedArguments && 'arguments', observed?.edited && 'observation'].filter(Boolean).join(' and ')
  const entry = (event: RunEvent, action: AuditEntry['action'], by: string, note = '') => ({
    time: event.at === null ? '' : new Date(event.at).toISOString(),
    action,
    by,
    user: identity?.user ?? '',
    tenant: identity?.tenant ?? '',
    tool: tool.name,
    effect: tool.effect,
    arguments: JSON.stringify(guardedArgs(call)),
    outcome: observed?.edited ? outcomeOf(call) : (observed?.outcome ?? ''),
    observationSha256: observed?.sha256 ?? '',
    note,
    copiedFrom: isCopied(run, event) ? (run.fork?.from ?? '') : '',
    edited,
    seq: event.seq,
    step: (action === 'called' || action === 'answered' ? call.attempts[0]?.started : guard)?.seq ?? event.seq,
  })

  const entries: AuditEntry[] = []
  if (decided) {
    const action = decided.forRun ? 'approved for the run' : decided.approved ? 'approved' : 'denied'
    entries.push(entry(decided, action, decided.by, decided.note))
  }
  const started = call.attempts[0]?.started
  const status = guard?.checks.at(-1)?.status
  const unasked =
    status === 'off' ? 'approval check off' : status === 'passed' ? 'an earlier yes' : 'no approval needed'
  const note = call.attempts[0]?.ended?.recorded && 'No tool ran: the result came from a recording.'
  if (started && tool.effect !== 'read-only') entries.push(entry(started, 'called', decided?.by ?? unasked, note))
  const ended = call.attempts[0]?.ended
  if (ended?.by) entries.push(entry(ended, 'answered', ended.by))
  return entries
}

/** Each decision, each call that is not read-only, and each answer by hand that names its author. */
export function auditOf(run: Run): AuditEntry[] {
  const edited = callsWithEditedArguments(run)
  return [...run.calls.values()]
    .flatMap((call) => entriesOf(run, call, edited.has(call.id)))
    .toSorted((a, b) => a.seq - b.seq)
}
