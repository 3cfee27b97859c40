import { priceCall } from '../../cost/prices/price-call'
import { unlessConflict } from '../../base/input-error'
import { applyEvent, foldEvents } from '../../trace/fold'
import { listingOf } from '../../trace/listing/listing'
import { passagesOf } from '../../trace/listing/passages'
import type { Run } from '../../trace/run'
import type { Engine } from '../engine'
import { indexRun } from '../runs/index-run'

const LOST = 'The recording ended before the reply arrived.'

/** Ends the model calls that are under way. What they cost is unknown. */
export function interruptCalls(run: Run): void {
  for (const { started, model } of run.decisions.filter(({ ended }) => !ended)) {
    const { thread, at } = started
    const error = { kind: 'stopped', message: LOST, retryable: false } as const
    const ended = { type: 'model-failed' as const, error, parts: [], tokens: 0, usage: null, costUsd: null, raw: {} }
    const priced = priceCall({ started, ended, model }, at ?? Date.now())
    applyEvent(run, { ...ended, ...priced, seq: run.events.length, at, thread })
    applyEvent(run, { type: 'turn-stopped', reason: 'interrupted', seq: run.events.length, at, thread })
  }
}

/** Closes a run whose proxy has died. If someone else gets there first, theirs stands. */
export async function closeRecording({ store }: Engine, id: string, revision: string): Promise<void> {
  const run = foldEvents(await store.events(id))
  const from = run.events.length
  interruptCalls(run)
  const listing = listingOf(id, run)
  const index = await indexRun(run, listing, 0, (seq) => passagesOf(run, seq))
  await store.recordings
    .save({ revision, from, events: run.events.slice(from), listing, leaseUntil: null, ...index })
    .catch(unlessConflict)
}
