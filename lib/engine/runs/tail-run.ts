import { pause } from '../../base/pause'
import { EVENTS_PER_READ } from '../../store/run-store'
import { clipEvent } from '../../trace/clip'
import type { RunEvent } from '../../trace/events'
import type { Engine } from '../engine'
import { draftAfter, draftReceiver, endOf, NO_DRAFT } from '../peers/drafts'
import { headOf } from './runs'

/** How soon the store is looked at again. Where a run's process tells of each change, that only makes up for a lost message. */
const POLL_MS = { told: 2000, untold: 100 }

/** An event, or more of the text that the model call begun at `seq` is streaming. */
export type TailLine = RunEvent | { type: 'draft'; seq: number; text: string; reasoning: string }

/** The next few. Those of a turn that runs here are at hand, and are not read back. */
function storedEvents({ store, live }: Engine, id: string, from: number, eventCount: number) {
  const turn = live.get(id)
  return turn && turn.stored > from
    ? turn.events.slice(from, Math.min(turn.stored, eventCount, from + EVENTS_PER_READ))
    : store.events(id, from, EVENTS_PER_READ)
}

/**
 * A run's events from `from` on, in batches, until it stops or pauses. Only stored events come, by sequence number,
 * so a viewer that reconnects misses nothing and a slow one holds nothing in memory. It also ends if the run is not, or
 * no longer, at `revision`.
 */
export async function* tailRun(
  engine: Engine,
  id: string,
  from: number,
  signal: AbortSignal,
  revision: string | null = null,
): AsyncGenerator<TailLine[]> {
  const { store, live, changes, drafts, peers } = engine
  let sent = endOf(NO_DRAFT)
  let isStale = true
  let timer: NodeJS.Timeout | undefined
  let wake = () => {}
  const onDraft = () => wake()
  const onChange = () => {
    isStale = true
    wake()
  }
  const relayed = draftReceiver(peers, id, onDraft)
  changes.on(id, onChange)
  drafts.on(id, onDraft)
  signal.addEventListener('abort', onDraft)
  try {
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => (wake = resolve))
      if (isStale) {
        isStale = false
        clearTimeout(timer)
        const { eventCount, leaseUntil, stuck } = await headOf(engine, id)
        const events = from < eventCount ? await storedEvents(engine, id, from, eventCount) : []
        if (revision !== null && (await store.head(id))?.revision !== revision) return
        from += events.length
        if (events.length > 0) yield events.map(clipEvent)
        if (from < eventCount) {
          isStale = true
          // A viewer on this machine reads as fast as it is sent, so sending never waits.
          await pause()
          continue
        }
        if (leaseUntil === null || stuck) return
        if (revision === null && !live.has(id)) relayed.ask()
        timer = setTimeout(onChange, POLL_MS[peers.isConnected || live.has(id) ? 'told' : 'untold'])
      }

      const draft = revision === null ? (live.get(id)?.draft ?? relayed.draft()) : await store.recordings.draft(id)
      if (draft?.seq === from - 1) {
        const { more } = draftAfter(draft, sent)
        sent = endOf(draft)
        if (more.text || more.reasoning) yield [{ type: 'draft', seq: draft.seq, ...more }]
      }
      await woken
    }
  } finally {
    clearTimeout(timer)
    relayed.close()
    changes.off(id, onChange)
    drafts.off(id, onDraft)
    signal.removeEventListener('abort', onDraft)
  }
}
