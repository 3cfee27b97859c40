import type { Experiment, ExperimentHead, ExportFormat } from '../../experiments/experiment'
import { type RunAttempt, runAttempts } from '../../experiments/run-attempts'
import {
  addCost,
  type Estimate,
  itemsOf,
  type Limit,
  MAX_ATTEMPTS,
  NO_SPEND,
  attemptCount,
  type ExperimentStop,
  type Attempt,
} from '../../experiments/attempt'
import { systemClock } from '../../loop/clock'
import type { ExperimentRow, Revision } from '../../store/experiment-store'
import { formatCount } from '../../base/format'
import { InputError, messageOf, NotFoundError } from '../../base/input-error'
import { withoutKeyShapes } from '../../redaction/secrets'
import type { Engine, RequestContext } from '../engine'
import { kindNamed } from './kinds'
import { keepLease, LEASE_MS, newId } from '../lease'
import { pause } from '../../base/pause'
import type { ExperimentKind, Plan } from './experiment-kind'

/** An experiment that is stored and under way. `engine.changes` emits its id with each attempt. */
export interface StartedExperiment {
  id: string
  done: Promise<void>
}

const leaseFor = ({ store }: Engine, owner: string) => ({ owner, until: store.now() + LEASE_MS })

export function estimateOf({ shape, estimate }: Pick<Plan, 'shape' | 'estimate'>): Estimate {
  const trials = attemptCount(shape)
  if (trials > MAX_ATTEMPTS)
    throw new InputError(
      `That makes ${formatCount(trials)} attempts, and the most is ${formatCount(MAX_ATTEMPTS)}. Use fewer cases, variants or repeats.`,
    )
  return { trials, ...itemsOf(shape).map(estimate).reduce(addCost, NO_SPEND) }
}

/** Runs what is left of an experiment whose lease `owner` holds, in the background. */
function drive<Result>(
  engine: Engine,
  { head, owner }: { head: ExperimentHead; owner: string },
  plan: Plan<Result>,
  run: RunAttempt<Result>,
): StartedExperiment {
  const { id, shape, limit } = head
  const { estimate } = plan
  const store = engine.store.experiments
  const controller = new AbortController()
  const endLease = keepLease(controller, () => store.renew(id, leaseFor(engine, owner)))
  async function save(attempt: Attempt<Result>) {
    await store.addAttempt(id, attempt)
    engine.changes.emit(id, attempt)
    // A model that answers at once would otherwise keep requests and the heartbeat waiting until the end.
    await pause(0)
  }
  async function work() {
    let stop: ExperimentStop = { reason: 'failed' }
    let outcome: string | undefined
    try {
      const earlier = await store.attempts<Attempt<Result>>(id)
      const { signal } = controller
      stop = await runAttempts({ shape, limit, earlier, estimate, run, save, clock: systemClock, signal })
      if (stop.reason === 'finished') outcome = plan.outcome?.(await store.attempts<Attempt<Result>>(id))
    } catch (error) {
      stop.message = withoutKeyShapes(messageOf(error))
      throw error
    } finally {
      endLease()
      await store.release(id, { ...head, stop, outcome }, owner).finally(() => engine.experiments.delete(id))
    }
  }
  const done = work()
  engine.experiments.set(id, { controller, done })
  return { id, done }
}

export async function startExperiment<Spec, Result>(
  context: RequestContext,
  kind: ExperimentKind<Spec, Result>,
  spec: Spec,
  limit: Limit,
): Promise<StartedExperiment> {
  const id = newId()
  const owner = newId()
  const plan = kind.plan(spec)
  const { name, about, shape } = plan
  const estimate = estimateOf(plan)
  const run = await kind.connect(context, spec, id)
  const head = { id, kind: kind.kind, name, about, createdAt: Date.now(), shape, estimate, limit, stop: null }
  await context.store.experiments.add(id, head, spec, leaseFor(context, owner))
  return drive(context, { head, owner }, plan, run)
}

export const refuseSent = ({ id, sentBy }: ExperimentHead): void => {
  if (sentBy)
    throw new InputError(
      `Experiment ${id} ran on ${sentBy.name ? `${sentBy.name}’s` : 'another'} machine, and goes on only there: turnscope compare --resume ${id}`,
    )
}

/** Asks for what has no result yet, provider failures included, under a new limit or a longer spec if one is given. */
export async function resumeExperiment(
  context: RequestContext,
  id: string,
  limit?: Limit,
  revision?: Revision,
): Promise<StartedExperiment> {
  const stored = await experimentHead(context, id)
  refuseSent(stored)
  const kind = await kindNamed(stored.kind)
  const spec = revision?.to ?? (await context.store.experiments.spec(id))
  const plan = kind.plan(spec)
  const owner = newId()
  const head = {
    ...stored,
    shape: plan.shape,
    estimate: estimateOf(plan),
    limit: limit ?? stored.limit,
    stop: null,
    outcome: undefined,
  }
  const run = await kind.connect(context, spec, id)
  await context.store.experiments.claim(
    id,
    head,
    leaseFor(context, owner),
    context.store.now(),
    revision ?? { from: spec, to: spec },
  )
  return drive(context, { head, owner }, plan, run)
}

const headOf = ({ head, leaseUntil }: ExperimentRow<ExperimentHead>, now: number): ExperimentHead =>
  !head.stop && (leaseUntil ?? 0) < now ? { ...head, stop: { reason: 'interrupted' } } : head

const missing = (id: string) => new NotFoundError(`There is no experiment "${id}". It may have been deleted.`)

async function experimentHead({ store }: Engine, id: string): Promise<ExperimentHead> {
  const row = await store.experiments.row<ExperimentHead>(id)
  if (!row) throw missing(id)
  return headOf(row, store.now())
}

export const listExperiments = async ({ store }: Engine, kind?: string): Promise<ExperimentHead[]> =>
  (await store.experiments.rows<ExperimentHead>())
    .map((row) => headOf(row, store.now()))
    .filter((head) => head.kind === (kind ?? head.kind))

/** The head and the attempts from the one at `from` on. The head is read first, so a stopped one comes with every attempt. */
export async function experimentProgress<Result>(engine: Engine, id: string, from: number) {
  const head = await experimentHead(engine, id)
  return { ...head, trials: await engine.store.experiments.attempts<Attempt<Result>>(id, from) }
}

export async function loadExperiment<Spec, Result>(engine: Engine, id: string): Promise<Experiment<Spec, Result>> {
  const progress = await experimentProgress<Result>(engine, id, 0)
  const spec = await engine.store.experiments.spec<Spec>(id)
  if (spec === undefined) throw missing(id)
  return { ...progress, spec }
}

/** Another process that is running it is told at once, and failing that stops within a second. */
export async function cancelExperiment(engine: Engine, id: string): Promise<void> {
  await experimentHead(engine, id)
  await engine.store.experiments.requestCancel(id)
  engine.peers.tell('cancelled', id)
  const running = engine.experiments.get(id)
  running?.controller.abort('cancelled')
  await Promise.allSettled([running?.done])
}

export async function deleteExperiment(engine: Engine, id: string): Promise<void> {
  await cancelExperiment(engine, id)
  await engine.store.experiments.delete(id)
}

export async function exportExperiment(
  engine: Engine,
  id: string,
  format: ExportFormat,
  everything = false,
): Promise<string> {
  const { reportFile } = await import('./report-file')
  return reportFile(await loadExperiment(engine, id), format, everything)
}
