import { type Call, guardedArgs, type Run } from './run'
import { identityOf } from './setup/scenario'

export type AuditEntry = {
  /** ISO 8601, in UTC. */
  time: string
  action: 'approved' | 'approved for the run' | 'denied' | 'called'
  /** Who decided; for a call, what let it run. */
  by: string
  user: string
  tenant: string
  tool: string
  effect: string
  arguments: string
  outcome: string
  observationSha256: string
  note: string
  /** The event that this entry stands for. */
  seq: number
  /** The event of the step that shows it. */
  step: number
}

function entriesOf(call: Call): AuditEntry[] {
  const { tool, decided, observed, guard } = call
  if (!tool || tool.source.kind === 'trace') return []
  const identity = identityOf(call.iteration.turn.setup.scenario)
  const entry = (event: { at: number | null; seq: number }, action: AuditEntry['action'], by: string, note = '') => ({
    time: event.at === null ? '' : new Date(event.at).toISOString(),
    action,
    by,
    user: identity?.user ?? '',
    tenant: identity?.tenant ?? '',
    tool: tool.name,
    effect: tool.effect,
    arguments: JSON.stringify(guardedArgs(call)),
    outcome: observed?.outcome ?? '',
    observationSha256: observed?.sha256 ?? '',
    note,
    seq: event.seq,
    step: action === 'called' ? event.seq : (guard?.seq ?? event.seq),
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
  if (started && tool.effect !== 'read-only') entries.push(entry(started, 'called', decided?.by ?? unasked))
  return entries
}

/** Each decision, and each call that is not read-only. */
export const auditOf = (run: Run): AuditEntry[] =>
  [...run.calls.values()].flatMap(entriesOf).toSorted((a, b) => a.seq - b.seq)
