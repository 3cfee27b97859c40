import type { Billed } from '@/components/state/run/bill-store'
import { memoize } from '@/lib/base/memoize'
import { groupBy, sumOf } from '@/lib/base/sum'
import { carriageOf } from '@/lib/cost/bill-words'
import { type Amount, totalOf } from '@/lib/cost/call-bill'
import { atOnce, mapInSteps, type Steps } from '@/lib/cost/steps'
import { type MainArgument, mainArgument } from '@/lib/trace/words/main-argument'
import { messageText } from '@/lib/trace/words/message-text'
import { argsOf, type CallPart, callId } from '@/lib/trace/reply'
import { type Call, type Decision, isWaitingForApproval, msBetween, type Run, type Turn } from '@/lib/trace/run'
import { rootTurn, type Step, stepOfCall, stepOfTurn } from '@/lib/trace/step'

/** A line of the table: a call, or a group of calls with their totals. */
export interface CallRow {
  key: string
  kind: 'turn' | 'repeats' | 'agent' | 'call'
  /** The step that the line selects. */
  step: string
  name: string
  argument: MainArgument
  outcome: string
  failed: boolean
  /** In tokens: one send of the observation. */
  size: number | null
  sends: number | null
  /** A call's arguments and observation over all their sends, with its sub-agent. For a turn, all its model calls. */
  amount?: Amount
  ms: number | null
  rows: CallRow[]
}

/** So many calls in a row to one tool make a group. */
const LEAST_REPEATS = 3
const NO_FIGURES = { outcome: '', failed: false, size: null, sends: null, ms: null, rows: [] }

const argumentOf = memoize((part: Pick<CallPart, 'rawArgs' | 'damage'>) => mainArgument(argsOf(part), part.rawArgs))
const turnKey = ({ started }: Turn) => `turn ${started.seq}`

const sumKnown = (rows: CallRow[], key: 'size' | 'ms') =>
  rows.some((row) => row[key] !== null) ? sumOf(rows, (row) => row[key] ?? 0) : null

function sumAmounts(parts: (Amount | undefined)[]): Amount | undefined {
  const amounts = parts.filter((part) => part !== undefined)
  if (amounts.length < 2) return amounts[0]
  const known = totalOf(amounts.map(({ tokens, costUsd, knownUsd }) => ({ tokens, costUsd: knownUsd ?? costUsd })))
  return { ...totalOf(amounts), knownUsd: known.costUsd }
}

/** The total of some calls. One inside a sub-agent that is also among them is already part of that one's cost. */
export function amountOf(rows: CallRow[]): Amount | undefined {
  const inside = new Set(rows.flatMap((row) => callsIn(row.rows)))
  return sumAmounts(rows.map((row) => (inside.has(row) ? undefined : row.amount)))
}

/** Every call in these lines and under them, in order. */
export const callsIn = (rows: CallRow[]): CallRow[] =>
  rows.flatMap((row) =>
    row.kind === 'turn' || row.kind === 'repeats' ? callsIn(row.rows) : [row, ...callsIn(row.rows)],
  )

function withRepeats(rows: CallRow[]): CallRow[] {
  let stretch = 0
  const stretches = groupBy(rows.entries(), ([index, row]) => {
    const last = rows[index - 1]
    return row.kind === 'call' && last?.kind === 'call' && last.name === row.name ? stretch : ++stretch
  })
  return [...stretches.values()].flatMap((entries): CallRow[] => {
    const [, first] = entries[0]
    const calls = entries.map(([, row]) => row)
    if (calls.length < LEAST_REPEATS) return calls
    const isSame = calls.every(({ argument }) => argument.text === first.argument.text)
    const argument = isSame ? first.argument : { ...first.argument, text: '' }
    const totals = { size: sumKnown(calls, 'size'), ms: sumKnown(calls, 'ms'), amount: amountOf(calls) }
    return [{ ...first, ...NO_FIGURES, ...totals, key: `repeats ${first.key}`, kind: 'repeats', argument, rows: calls }]
  })
}

function outcomeWord(run: Run, call: Call): string {
  if (call.observed) return call.observed.errorGuessed ? 'error?' : call.observed.outcome
  if (run.imported || call.iteration.turn.stopped) return 'no result'
  return isWaitingForApproval(call) || call.attempts.length === 0 ? 'waiting' : 'running'
}

const hostedRows = ({ started, ended }: Decision): CallRow[] =>
  (ended?.parts ?? []).flatMap((part, index) => {
    if (part.type !== 'hosted') return []
    const step = callId(started.seq, index)
    const ending = { outcome: part.isError ? 'error' : 'ok', failed: part.isError }
    return { ...NO_FIGURES, ...ending, key: step, kind: 'call', step, name: part.name, argument: argumentOf(part) }
  })

/** A run's turns with their calls. The bill may be of less of the run, while it is rewound or growing. */
export function* callRowsOf(run: Run, billed: Billed | undefined): Steps<CallRow[]> {
  const paid = billed?.bill.calls ?? []
  const byTurn = groupBy(paid, ({ entry }) => rootTurn(entry.decision.iteration.turn).started.seq)
  const byOwnTurn = groupBy(paid, ({ entry }) => entry.decision.iteration.turn.started.seq)
  const detached = groupBy(
    [...run.detached.values()].flatMap(({ turns }) => turns),
    ({ thread }) => thread.within,
  )

  function callRow(call: Call): CallRow {
    const { id, request, attempts, observed, thread } = call
    const observation = observed && !observed.unrecorded ? billed?.observations.get(observed.seq) : undefined
    const outcome = outcomeWord(run, call)
    return {
      key: id,
      kind: thread ? 'agent' : 'call',
      step: stepOfCall(call),
      name: request.name,
      argument: argumentOf(request),
      outcome,
      failed: observed !== undefined && outcome !== 'ok',
      size: observation ? carriageOf(observation).each : null,
      sends: observation?.sends ?? null,
      amount: sumAmounts([billed?.bill.arguments.get(id), observation, billed?.bill.agents.get(id)]),
      ms: attempts[0] ? msBetween(attempts[0].started, attempts.at(-1)?.ended) : null,
      rows: withRepeats(thread?.turns.flatMap((turn) => atOnce(rowsIn(turn))) ?? []),
    }
  }

  function* rowsIn(turn: Turn): Steps<CallRow[]> {
    const byIteration = yield* mapInSteps(turn.iterations, ({ decisions, calls }) => [
      ...decisions.flatMap(hostedRows),
      ...calls.map(callRow),
    ])
    const own = byIteration.flat()
    const agents = detached.get(turn)?.map((inner) => atOnce(turnRow(inner, 'Sub-agent')))
    return agents ? [...own, ...agents].toSorted((a, b) => Number.parseInt(a.step) - Number.parseInt(b.step)) : own
  }

  function* turnRow(turn: Turn, name: string): Steps<CallRow> {
    const { started, stopped, thread, spent, iterations } = turn
    const rows = withRepeats(yield* rowsIn(turn))
    yield
    const nested = iterations.flatMap(({ calls }) => calls.map(({ id }) => billed?.bill.agents.get(id)))
    const amounts = thread.within ? [...(byOwnTurn.get(started.seq) ?? []), ...nested] : byTurn.get(started.seq)
    const failed = stopped !== undefined && stopped.reason !== 'answered'
    return {
      key: turnKey(turn),
      kind: 'turn',
      step: stepOfTurn(turn),
      name,
      argument: { kind: 'text', text: messageText(started.content) },
      outcome: failed ? stopped.reason : '',
      failed,
      size: sumKnown(rows, 'size'),
      sends: null,
      amount: sumAmounts(amounts ?? []),
      ms: thread.within ? msBetween(started, stopped) : spent.ms || null,
      rows,
    }
  }

  const turns: CallRow[] = []
  for (const turn of run.main.turns) turns.push(yield* turnRow(turn, `Turn ${turns.length + 1}`))
  return turns
}

/** The line that stands for a step. A model call is shown by the first call that it asked for. */
export function rowKeyOf(step: Step): string {
  if (step.kind === 'hosted')
    return callId(step.decision.started.seq, step.decision.ended?.parts.indexOf(step.part) ?? 0)
  const call = 'call' in step ? step.call : 'decision' in step ? step.decision.iteration.calls[0] : undefined
  return (call ?? step.turn.thread.parent)?.id ?? turnKey(step.turn)
}
