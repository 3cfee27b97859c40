import { hash } from 'node:crypto'
import type { RunEvent } from '../../trace/events'
import { contentsOf, leftOutOf } from '../../trace/files/export-contents'
import { eventOfCall, type Run, type Turn } from '../../trace/run'
import { type Attributes, callDraft, type SpanDraft, modelDraft, turnDraft } from './span-drafts'

export interface ExportedSpan {
  spanId: string
  parentSpanId?: string
  name: string
  kind: number
  startTimeUnixNano: string
  endTimeUnixNano: string
  attributes: Attributes
  status?: { code: number; message?: string }
}

const INTERNAL = 1
const CLIENT = 3
const ERROR = 2

/** Nanoseconds for each event. Those that share a time, or have none, are a microsecond apart and so keep their order. */
function timesOf({ events }: Run): bigint[] {
  const ties = new Map<number, number>()
  let at = events.find((event) => event.at !== null)?.at ?? Date.now()
  return events.map((event) => {
    at = event.at ?? at
    const tie = ties.get(at) ?? 0
    ties.set(at, tie + 1)
    return BigInt(Math.round(at * 1000) + tie) * 1000n
  })
}

/** The same each time, so a backend can tell a span that it has. An imported run that grew is another trace. */
export const traceIdOf = (id: string, run: Run): string =>
  hash('sha256', `${id} ${run.imported ? run.events.length : ''}`).slice(0, 32)

/** The run, a span for each turn under it, and under those one for each attempt at a model and each tool call. */
export function* spansOf(id: string, run: Run, withContent: boolean): Generator<ExportedSpan> {
  const times = timesOf(run)
  const traceId = traceIdOf(id, run)
  // Backends may key a span by its id alone. `mark` tells apart spans that begin at one event.
  const idOf = ({ seq }: RunEvent, mark = 0) => hash('sha256', `${traceId} ${seq} ${mark}`).slice(0, 16)

  function spanOf({ name, first, last = first, attributes, content, failure }: SpanDraft, parent?: string, mark = 0) {
    const [start = 0n, end = 0n] = [times[first.seq], times[last.seq]]
    return {
      spanId: idOf(first, mark),
      parentSpanId: parent,
      name,
      kind: first.type === 'model-started' ? CLIENT : INTERNAL,
      startTimeUnixNano: String(start + BigInt(mark)),
      endTimeUnixNano: String(end > start ? end : start + BigInt(mark)),
      attributes: {
        ...attributes,
        'gen_ai.conversation.id': id,
        'error.type': failure?.type,
        ...(withContent && content()),
      },
      status: failure && { code: ERROR, message: withContent ? failure.message : undefined },
    }
  }

  const lastOn = new Map(run.events.map((event) => [event.thread, event]))
  function* turnSpans(turns: Turn[], parent: string): Generator<ExportedSpan> {
    for (const [index, turn] of turns.entries()) {
      const next = turns[index + 1]?.started
      const agent = spanOf(turnDraft(turn, next ? run.events[next.seq - 1] : lastOn.get(turn.started.thread)), parent)
      yield agent
      for (const { decisions, calls } of turn.iterations) {
        for (const decision of decisions) yield spanOf(modelDraft(run, decision), agent.spanId)
        for (const [place, call] of calls.entries()) {
          const handled = eventOfCall(call)
          // A call that never went further shows in the reply that asked for it, if there is one.
          const first = handled ?? (decisions.length === 0 ? run.events[Number.parseInt(call.id)] : undefined)
          const tool = first && spanOf(callDraft(run, call, first), agent.spanId, handled ? 0 : place + 1)
          if (tool) yield tool
          yield* turnSpans(call.thread?.turns ?? [], (tool ?? agent).spanId)
        }
      }
    }
  }

  const [first] = run.events
  if (!first) return
  const attributes = {
    'gen_ai.operation.name': 'invoke_workflow',
    'turnscope.export': contentsOf(withContent ? 'otlp' : 'figures', leftOutOf(run.events)),
    'turnscope.source': run.source,
    'turnscope.unrecorded': run.imported?.unrecorded,
  }
  const name = `invoke_workflow ${run.main.setup.scenario.name}`
  const root = spanOf({ name, first, last: run.events.at(-1), attributes, content: () => ({}) })
  yield root
  for (const { turns } of [run.main, ...run.detached.values()]) yield* turnSpans(turns, root.spanId)
}
