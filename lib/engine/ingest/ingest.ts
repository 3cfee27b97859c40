import { setTimeout as delay } from 'node:timers/promises'
import { groupBy } from '../../base/sum'
import { DAY_MS } from '../../base/utc-day'
import { recordsOfOtlp } from '../../import/spans/record-of'
import type { JsonObject } from '../../base/content'
import { admit, type Admitted } from '../conversations/admit'
import { buildRuns } from '../conversations/build'
import { buildSoon } from '../conversations/build-soon'
import { admitHeldSpans, storedWithoutSpans } from '../conversations/version-1'
import type { RequestContext } from '../engine'
import { pause } from '../../base/pause'
import { chunksOf } from '../../base/chunks-of'

/** How long the spans of a trace with no model call or tool call are kept. */
export const KEPT_DAYS = 7

const TRACES_PER_WRITE = 100
/** Exporters give up after 10 seconds. */
const MOST_WAIT_MS = 3000
/** In characters. */
const SHORT_CONVERSATION = 50_000

const REFUSALS = {
  withoutIds: 'Some spans or logs have no trace id or no span id.',
  closed: 'A trace’s run is stored without its spans, so it can take no more. Delete the run to send the trace again.',
}

export interface Ingested {
  rejected: number
  /** Why spans were rejected, or gave no run. */
  problems: string[]
}

/** Building a run reads all of it. Doing so for every batch would be quadratic, so a long one that grew little waits. */
const isCheap = ({ conversation, grewBy }: Admitted['conversations'][number]) =>
  conversation.size <= SHORT_CONVERSATION + grewBy * 2

/** Stores the spans or logs of an OTLP request. Their runs are up to date when this resolves, or, if long, soon after. */
export async function ingestOtlp(context: RequestContext, body: JsonObject): Promise<Ingested> {
  const { store, redactor } = context
  const { records, withoutIds } = await recordsOfOtlp(body, redactor.keys())
  await resumeIngest(context)
  const problems = new Set<string>()
  const building: Promise<void>[] = []
  let rejected = 0
  function refuse(count: number, why: string): void {
    rejected += count
    problems.add(why)
  }

  if (withoutIds > 0) refuse(withoutIds, REFUSALS.withoutIds)
  for (const slice of chunksOf([...groupBy(records, ({ traceId }) => traceId)], TRACES_PER_WRITE)) {
    await pause()
    const arrived = []
    const closed = await storedWithoutSpans(
      store,
      slice.map(([id]) => id),
    )
    for (const [id, own] of slice)
      if (closed.has(id)) refuse(own.length, REFUSALS.closed)
      else arrived.push({ id, records: own })
    const { conversations, refused } = await admit(context, arrived, 'otlp')
    for (const { count, why } of refused.values()) refuse(count, `Cannot take a trace: ${why}`)
    const cheap = conversations.filter(isCheap).map(({ conversation }) => conversation.id)
    // A run that cannot be built now is tried again in the background, which reports a second failure.
    building.push(
      buildRuns(context, cheap).then(
        (found) => found.forEach((why) => problems.add(why)),
        () => {},
      ),
    )
  }
  await store.conversations.expire(Date.now() - KEPT_DAYS * DAY_MS)
  await Promise.race([Promise.all(building), delay(MOST_WAIT_MS, undefined, { ref: false })])
  buildSoon(context)
  return { rejected, problems: [...problems] }
}

/** Takes up what was stored and not yet built when the server last stopped. */
export function resumeIngest(context: RequestContext): Promise<void> {
  const { ingest } = context
  return (ingest.resumed ??= admitHeldSpans(context).then(
    () => buildSoon(context, 0),
    (error: unknown) => {
      ingest.resumed = undefined
      throw error
    },
  ))
}
