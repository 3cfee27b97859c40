import { setImmediate, setTimeout as delay } from 'node:timers/promises'
import { runOfSpans, type Span } from '../import/live-spans'
import { InputError } from '../text/input-error'
import { environmentKeys } from './access'
import type { Engine } from './engine'
import { accessToken, ingestToken } from './home'
import { logFailure } from './log-failure'
import { putRun } from './runs'

const SPANS_PER_READ = 50
const SHORTEST_REST_MS = 1000
/** A rest is this many times as long as the work before it, so long traces take at most a fifth of the server's time. */
const REST_FACTOR = 4

const building = new WeakMap<Engine, Map<string, Promise<string | undefined>>>()
const catchingUp = new WeakSet<Engine>()

export const secretsOfSenders = ({ pool }: Engine): string[] => [
  accessToken(),
  ingestToken(),
  ...environmentKeys(),
  ...pool.secretValues(),
]

async function heldSpans({ store }: Engine, id: string): Promise<Span[]> {
  const spans: Span[] = []
  for (;;) {
    const page = await store.spans(id, spans.at(-1)?.id ?? '', SPANS_PER_READ)
    spans.push(...page.map(({ body }): Span => JSON.parse(body)))
    if (page.length < SPANS_PER_READ) return spans
    await setImmediate()
  }
}

async function build(engine: Engine, id: string): Promise<string | undefined> {
  const { store } = engine
  const head = await store.traceHead(id)
  if (!head || head.built >= head.received) return undefined
  let problem
  try {
    // Removing secrets again finds those that show only once a span's JSON text is decoded.
    const run = await runOfSpans(await heldSpans(engine, id), secretsOfSenders(engine))
    if (run) await putRun(engine, run)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    problem = error.message
  }
  // The person deleted the run meanwhile.
  if (!(await store.markBuilt(id, head.received))) await store.deleteRuns([id])
  return problem
}

/** Brings a trace's run up to date, after any build of it that is under way. Resolves to why it cannot be read, if so. */
export function buildTrace(engine: Engine, id: string): Promise<string | undefined> {
  const builds = building.get(engine) ?? new Map<string, Promise<string | undefined>>()
  const start = () => build(engine, id)
  const next = (builds.get(id)?.then(start, start) ?? start()).finally(() => {
    if (builds.get(id) === next) builds.delete(id)
  })
  building.set(engine, builds.set(id, next))
  return next
}

async function catchUp(engine: Engine, restMs: number): Promise<void> {
  const { store, closing: signal } = engine
  // A trace that fails for a reason of ours is left until more spans come, or the server starts again.
  const failed = new Set<string>()
  const waiting = async () => (await store.unbuiltTraces()).filter((id) => !failed.has(id))
  while ((await waiting()).length > 0) {
    await delay(restMs, undefined, { signal, ref: false })
    const start = performance.now()
    for (const id of await waiting()) {
      const problem = await buildTrace(engine, id).catch((error: unknown) => {
        signal.throwIfAborted()
        failed.add(id)
        logFailure(error)
      })
      if (problem) console.error(problem)
    }
    restMs = Math.max(SHORTEST_REST_MS, (performance.now() - start) * REST_FACTOR)
  }
}

/** Builds, in the background, the runs of all traces that have unread spans, also those that a restart cut short. */
export function buildSoon(engine: Engine, restMs = SHORTEST_REST_MS): void {
  if (catchingUp.has(engine)) return
  catchingUp.add(engine)
  void catchUp(engine, restMs)
    .catch((error: unknown) => engine.closing.aborted || logFailure(error))
    .finally(() => catchingUp.delete(engine))
}
