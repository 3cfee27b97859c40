import { clipEvent } from '../../trace/clip'
import type { RunEvent } from '../../trace/events'
import type { Engine } from '../engine'
import { EVENTS_PER_READ } from '../../store/run-store'
import { headOf } from './runs'
import { pause } from '../../base/pause'

/** How soon a run in another process is looked at again. */
const POLL_MS = 100

/** An event, or more of the text that the model call begun at `seq` is streaming. */
export type TailLine = RunEvent | { type: 'draft'; seq: number; text: string; reasoning: string }

/**
 * A run's events from `from` on, in batches, until it stops or pauses. Everything comes from the store by sequence number,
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
  let sent = { seq: -1, text: 0, reasoning: 0 }
  let changed = false
  let wake = () => {}
  const onChange = () => {
    changed = true
    wake()
  }
  engine.changes.on(id, onChange)
  try {
    while (!signal.aborted) {
      changed = false
      const { eventCount, leaseUntil, stuck } = await headOf(engine, id)
      const events = from < eventCount ? await engine.store.events(id, from, EVENTS_PER_READ) : []
      if (revision !== null && (await engine.store.head(id))?.revision !== revision) return
      from += events.length
      if (events.length > 0) yield events.map(clipEvent)
      if (from < eventCount) {
        // A viewer on this machine reads as fast as it is sent, so sending never waits.
        await pause()
        continue
      }
      if (leaseUntil === null || stuck) return

      const draft = revision === null ? engine.live.get(id)?.draft : await engine.store.recordings.draft(id)
      if (draft?.seq === from - 1) {
        if (sent.seq !== draft.seq) sent = { seq: draft.seq, text: 0, reasoning: 0 }
        const more = { text: draft.text.slice(sent.text), reasoning: draft.reasoning.slice(sent.reasoning) }
        sent = { seq: draft.seq, text: draft.text.length, reasoning: draft.reasoning.length }
        if (more.text || more.reasoning) yield [{ type: 'draft', seq: draft.seq, ...more }]
      }
      if (changed) continue
      let timer
      await new Promise<void>((resolve) => (timer = setTimeout((wake = resolve), POLL_MS)))
      clearTimeout(timer)
    }
  } finally {
    engine.changes.off(id, onChange)
  }
}
