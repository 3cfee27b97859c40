import type { RunEvent } from '../../trace/events'
import { callId } from '../../trace/reply'
import type { SessionFile } from '../../trace/files/session-file'
import type { SessionPart } from './part'
import { childrenOf, firstReplyAt } from './placement'
import { replySeqOf } from './copied-history'

/** A sub-agent that no call started goes before the first of these that is later than it. */
const BREAKS = new Set<RunEvent['type']>(['model-started', 'context-edited', 'turn-started'])

/** A sub-agent's thread opens with its set-up, where its own run opened with that run's. */
function asSetupChange(event: RunEvent): RunEvent {
  if (event.type !== 'run-started') return event
  const { seq, at, removed, setup } = event
  const { system, catalog, allowlist, model } = setup
  return { type: 'setup-changed', seq, at, change: { system, model, catalog, allowlist }, ...(removed && { removed }) }
}

/** Gives a part's events their numbers in the joined run, and updates the references to them. */
function newNumbering() {
  const seqs = new Map<number, number>()
  const call = (id: string) => id && callId(seqs.get(replySeqOf(id)) ?? -1, Number(id.split('.')[1]))
  function moved(given: RunEvent, seq: number): RunEvent {
    const event = { ...given, seq }
    seqs.set(given.seq, seq)
    if ('call' in event && event.call) event.call = call(event.call)
    else if (event.type === 'context-added' && 'call' in event.as) event.as = { ...event.as, call: call(event.as.call) }
    else if (event.type === 'context-edited')
      event.edits = event.edits
        .filter(({ item }) => seqs.has(item))
        .map(({ item, to }) => ({ item: seqs.get(item) ?? item, to }))
    return event
  }
  return { call, moved }
}

/** One run's events from a session's parts, the main thread's first. Each file records the threads that came from it. */
export function mergeParts(parts: [SessionPart, ...SessionPart[]]): { events: RunEvent[]; files: SessionFile[] } {
  const children = childrenOf(parts)
  const events: RunEvent[] = []
  const placed = new Map<SessionPart, Map<string | null, string | null>>()
  let detachedCount = 0
  const newName = () => `agent-${++detachedCount}`

  function add(part: SessionPart | undefined, name: string | null): void {
    if (!part || placed.has(part)) return
    const [own = null] = part.file.threads
    const threads = new Map([[own, name]])
    placed.set(part, threads)
    const { byCall = new Map<string, SessionPart>(), detached = [] } = children.get(part) ?? {}
    const started = new Set(part.events.flatMap((event) => (event.type === 'call-started' ? event.call : [])))
    const { call, moved } = newNumbering()
    let isOpen = false

    function push(given: RunEvent): void {
      const from = given.thread ?? null
      if (from !== null && !threads.has(from)) threads.set(from, replySeqOf(from) >= 0 ? call(from) : newName())
      const event = moved(name === null ? given : asSetupChange(given), events.length)
      const thread = threads.get(from)
      if (thread) event.thread = thread
      // A thread with no call runs in the main thread, whose context is not this part's.
      if (event.type === 'turn-started' && name !== null && from !== own) delete event.continues
      events.push(event)
      if (given.type === 'call-started') add(byCall.get(given.call), call(given.call))
      if (given.type !== 'model-replied') return
      for (const id of given.parts.map((_, index) => callId(given.seq, index)))
        if (byCall.has(id) && !started.has(id))
          push({ type: 'call-started', seq: -1, at: given.at, call: id, thread: given.thread })
    }

    function addDetached(until: number): void {
      for (let next = detached.at(-1); next && firstReplyAt(next) <= until; next = detached.at(-1))
        add(detached.pop(), newName())
    }

    for (const event of part.events) {
      const isBreak = isOpen && BREAKS.has(event.type) && (event.thread ?? null) === own
      if (isBreak) addDetached(event.at ?? 0)
      isOpen ||= event.type === 'context-packed'
      push(event)
    }
    addDetached(Infinity)
  }

  add(parts[0], null)
  // Files that name each other as parent form a cycle, which the walk from the main thread never reaches.
  for (const part of parts) if (part.events.length > 0 && !placed.has(part)) add(part, newName())
  return { events, files: parts.map((part) => ({ ...part.file, threads: [...(placed.get(part)?.values() ?? [])] })) }
}
