import type { RunEvent } from '../trace/events'
import { requestsIn, type Run, statusOf } from '../trace/run'
import { modelName } from '../scenario/model'

export type TimelineKind = 'model' | 'tool' | 'waiting'

export interface TimelineSpan {
  kind: TimelineKind
  label: string
  /** Of its step's event: a decision's `model-started`, or a call's `call-observed` once there is one. */
  seq: number
  /** Milliseconds since the run began. */
  startMs: number
  endMs: number
  /** 0 on the main thread. */
  depth: number
  failed: boolean
  /** It has no end: it is still going, or the process died. */
  open: boolean
}

export interface Timeline {
  /** Earliest first. */
  spans: TimelineSpan[]
  /** Time by the clock, so spans that overlap count once. A sub-agent's time counts as that of its own steps. */
  totals: Record<TimelineKind, number>
  endMs: number
}

/** Where spans overlap, the moment belongs to the earliest kind here. */
const PRECEDENCE = ['person', 'model', 'tool', 'backoff', 'agent'] as const
type Cause = (typeof PRECEDENCE)[number]
const KIND: Record<Cause, TimelineKind> = {
  person: 'waiting',
  model: 'model',
  tool: 'tool',
  backoff: 'waiting',
  agent: 'tool',
}

function totalsOf(spans: { cause: Cause; startMs: number; endMs: number }[]): Timeline['totals'] {
  const edges = spans.flatMap(({ cause, startMs, endMs }) => [
    { cause, ms: startMs, change: 1 },
    { cause, ms: endMs, change: -1 },
  ])
  const totals = { model: 0, tool: 0, waiting: 0 }
  const active = { person: 0, model: 0, tool: 0, backoff: 0, agent: 0 }
  let reached = 0
  for (const { cause, ms, change } of edges.toSorted((a, b) => a.ms - b.ms)) {
    const owner = PRECEDENCE.find((each) => active[each] > 0)
    if (owner) totals[KIND[owner]] += ms - reached
    active[cause] += change
    reached = ms
  }
  return totals
}

/** Null when the source kept no times. Pass `now` to stretch the open spans of a live run. */
export function timelineOf(run: Run, now?: number): Timeline | null {
  const origin = run.events.find(({ at }) => at !== null)?.at ?? null
  if (origin === null) return null
  const liveAfter =
    statusOf(run) === 'stopped'
      ? Infinity
      : (run.events.findLast(({ type, thread }) => type === 'turn-stopped' && thread === undefined)?.seq ?? 0)
  const latest = now ?? run.events.at(-1)?.at ?? origin

  const spans: (TimelineSpan & { cause: Cause })[] = []
  type About = Pick<TimelineSpan, 'label' | 'seq' | 'depth'> & { failed?: boolean }
  const add = (
    cause: Cause,
    start: RunEvent,
    end: RunEvent | undefined,
    { label, seq, depth, failed = false }: About,
  ) => {
    const endAt = end ? end.at : start.seq > liveAfter ? latest : start.at
    if (start.at === null || endAt === null) return
    const startMs = start.at - origin
    const endMs = Math.max(start.at, endAt) - origin
    spans.push({ cause, kind: KIND[cause], label, seq, depth, failed, startMs, endMs, open: !end })
  }

  for (const { started, ended, iteration, model } of run.decisions) {
    const about = { label: modelName(model.choice), seq: started.seq, depth: iteration.turn.thread.depth }
    add('model', started, ended, { ...about, failed: ended?.type === 'model-failed' })
    if (ended?.type !== 'model-failed' || ended.retryInMs === undefined) continue
    const next = iteration.decisions.find((decision) => decision.started.seq > ended.seq)?.started
    const stop = run.events[ended.seq + 1]
    add('backoff', ended, stop?.type === 'turn-stopped' ? stop : next, {
      ...about,
      label: 'Before asking the model again',
    })
  }

  for (const { attempts, observed, request, iteration, thread } of run.calls.values())
    for (const [index, { started, ended, messages = [] }] of attempts.entries()) {
      const about = { label: request.name, seq: (observed ?? started).seq, depth: iteration.turn.thread.depth }
      add(thread ? 'agent' : 'tool', started, ended, { ...about, failed: ended?.failure !== undefined })
      for (const { asked, answered } of requestsIn(messages))
        add('person', asked, answered, { ...about, label: `For a person to answer ${request.name}` })
      const next = attempts[index + 1]?.started
      if (ended && next) add('backoff', ended, next, { ...about, label: `Before trying ${request.name} again` })
    }

  for (const event of run.events) {
    if (event.type !== 'turn-paused' || event.waitsFor === 'reply') continue
    const call = run.calls.get(event.call ?? '')
    const label = call
      ? `For a person to ${event.waitsFor === 'approval' ? 'approve' : 'answer'} ${call.request.name}`
      : 'At a break'
    const depth = call?.iteration.turn.thread.depth ?? 0
    add('person', event, run.events[event.seq + 1], { label, seq: (call?.observed ?? event).seq, depth })
  }

  return {
    spans: spans.toSorted((a, b) => a.startMs - b.startMs),
    totals: totalsOf(spans),
    endMs: spans.reduce((most, { endMs }) => Math.max(most, endMs), 0),
  }
}

/** A shorter gap is the loop's own work. */
const IDLE_MS = 1000

/** Closes the long gaps in which nothing ran, such as those between turns, which would dwarf every span. */
export function withoutIdle(timeline: Timeline): Timeline & { idleMs: number } {
  let reached = 0
  let idleMs = 0
  const spans = timeline.spans.map((span) => {
    if (span.startMs - reached > IDLE_MS) idleMs += span.startMs - reached
    reached = Math.max(reached, span.endMs)
    return { ...span, startMs: span.startMs - idleMs, endMs: span.endMs - idleMs }
  })
  return { ...timeline, spans, endMs: timeline.endMs - idleMs, idleMs }
}
