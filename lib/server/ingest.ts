import { setTimeout as delay } from 'node:timers/promises'
import { groupBy } from '../cost/sum'
import { runIdOfTrace, spansOfOtlp } from '../import/live-spans'
import type { HeldSpan, TraceHead } from '../store/store'
import { InputError } from '../text/input-error'
import type { JsonObject } from '../trace/content'
import { DAY_MS } from '../trace/run-filter'
import type { Engine } from './engine'
import { buildSoon, buildTrace, secretsOfSenders } from './ingest-builder'
import { slicesOf } from './slices-of'

export const MAX_TRACE_MEGABYTES = 256
export const KEPT_DAYS = 7

const TRACES_PER_WRITE = 100
/** Exporters give up after 10 seconds. */
const MOST_WAIT_MS = 3000
const SHORT_TRACE = 200_000
const REREAD_PER_NEW = 4

const REFUSALS = {
  nameless: 'Some spans have no trace id or no span id.',
  full: `A trace has passed ${MAX_TRACE_MEGABYTES} MB of spans. Start a new trace for each task, or record less content.`,
  closed: `A trace's run is stored without its spans, as it came from a file or was idle for ${KEPT_DAYS} days. Delete the run to send it again.`,
}

export interface Ingested {
  rejected: number
  /** Why spans were rejected, or gave no run. */
  problems: string[]
}

/** A run is rebuilt whole. Doing so for every batch would be quadratic, so a long trace that grew little has to wait. */
const isCheap = ({ received, built }: TraceHead) => received <= SHORT_TRACE + (received - built) * REREAD_PER_NEW

async function refusalOf({ store }: Engine, id: string): Promise<string | undefined> {
  const head = await store.traceHead(id)
  if (head) return head.received > MAX_TRACE_MEGABYTES * 1e6 ? REFUSALS.full : undefined
  // A run built from the late spans alone would replace the whole one.
  return (await store.head(id)) && REFUSALS.closed
}

async function buildCheapOnes(engine: Engine, ids: string[], problems: Set<string>, deadline: number): Promise<void> {
  for (const id of ids) {
    const head = await engine.store.traceHead(id)
    if (Date.now() > deadline || engine.closing.aborted) return
    const problem = head && isCheap(head) && (await buildTrace(engine, id))
    if (problem) problems.add(problem)
  }
}

/** Stores the spans of an OTLP export request. Their runs are up to date when this resolves, or, if long, soon after. */
export async function ingestSpans(engine: Engine, body: JsonObject): Promise<Ingested> {
  const groups = body.resourceSpans ?? body.resource_spans
  if (groups ? !Array.isArray(groups) : groups === undefined && Object.keys(body).length > 0)
    throw new InputError('The body has no list of resourceSpans. Only traces are read here, not logs or metrics.')
  const { spans, rejected: nameless } = await spansOfOtlp(body, secretsOfSenders(engine))
  const problems = new Set(nameless > 0 ? [REFUSALS.nameless] : [])
  const ids: string[] = []
  let rejected = nameless

  for await (const slice of slicesOf([...groupBy(spans, ({ traceId }) => traceId)], TRACES_PER_WRITE)) {
    const accepted = new Map<string, HeldSpan[]>()
    for (const [traceId, sent] of slice) {
      const id = runIdOfTrace(traceId)
      const refusal = await refusalOf(engine, id)
      if (refusal) {
        problems.add(refusal)
        rejected += sent.length
      } else
        accepted.set(
          id,
          sent.map((span) => ({ id: span.id, end: span.end ?? 0, body: JSON.stringify(span) })),
        )
    }
    await engine.store.addSpans(accepted, Date.now())
    await engine.store.expireTraces(Date.now() - KEPT_DAYS * DAY_MS, TRACES_PER_WRITE)
    ids.push(...accepted.keys())
  }

  const building = buildCheapOnes(engine, ids, problems, Date.now() + MOST_WAIT_MS).finally(() => buildSoon(engine))
  await Promise.race([building, delay(MOST_WAIT_MS, undefined, { ref: false })])
  return { rejected, problems: [...problems] }
}
