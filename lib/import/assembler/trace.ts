import { digestOf } from '../identity'
import { joinLogs } from '../logs/join-logs'
import { joinClaudeCode } from '../spans/claude-code'
import { ownersOf, type SpanStep, stepsOf } from '../spans/steps'
import { latestOf, type SpanNode, treeOf } from '../spans/tree'
import { type Ask, asksOf, callKey, offersOf } from './continuation'
import type { Exchange, SpanRecord } from './span-record'

/** The spans that share a trace id. A trace is never split between conversations. */
export interface Trace {
  id: string
  /** By span id, as they came: logs are not yet joined to their spans. */
  records: Map<string, SpanRecord>
  steps: SpanStep[]
  /** For each step, the span whose sub-agent it belongs to. */
  owners: (SpanNode | undefined)[]
  start: number | null
  service: string
  session?: string
  /** The main thread's first and last. */
  first?: Exchange
  last?: Exchange
  asks: Ask[]
  offers: string[]
}

/** A run that holds several traces has the id of one of them. */
export const runIdOfTrace = (traceId: string): string => `t_${digestOf(`trace ${traceId}`)}`

/** The records of one trace, in any order and perhaps repeated. */
export async function traceOf(id: string, given: Iterable<SpanRecord>): Promise<Trace> {
  const records = latestOf(given)
  const nodes = await treeOf(joinClaudeCode(joinLogs(records)))
  const steps = await stepsOf(nodes)
  const owners = ownersOf(steps)
  const main = steps.flatMap((step, index) => ('exchange' in step && !owners[index] ? step.exchange : []))
  const first = main[0]
  const last = main.at(-1)
  const lead = (steps[0]?.node ?? nodes[0])?.record
  const ran = steps.flatMap((step) => ('ran' in step ? callKey(step.ran.id) : []))
  return {
    id,
    records: new Map(records.map((record) => [record.id, record])),
    steps,
    owners,
    start: lead?.start ?? null,
    service: lead && !lead.service.startsWith('unknown_service') ? lead.service : '',
    session: records.find(({ session }) => session)?.session,
    first,
    last,
    asks: first ? asksOf(first) : ran.slice(0, 1).map((key) => ({ clue: 'call', key })),
    offers: last ? offersOf(last) : [],
  }
}
