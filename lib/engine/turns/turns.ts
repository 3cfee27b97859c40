import pLimit from 'p-limit'
import { pause } from '../../base/pause'
import { forkScenario } from '../../import/fork-scenario'
import { applyAction } from '../../loop/actions'
import { beginRun, changeSetup } from '../../loop/begin-run'
import { systemClock } from '../../loop/clock'
import { beginTurn } from '../../loop/context-pack'
import { Debug } from '../../loop/debug'
import { forkRun, prefixFor } from '../../loop/fork'
import type { Action, ForkEdits } from '../../loop/interventions'
import type { Loop } from '../../loop/loop'
import { runTurn } from '../../loop/run-turn'
import { ConflictError, InputError } from '../../base/input-error'
import { type Run, statusOf } from '../../trace/run'
import type { ModelChoice } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import { type Engine, redactorFor, type RequestContext } from '../engine'
import { keepLease, LEASE_MS, newId } from '../lease'
import { type Live, pauseHere } from '../live'
import { draftSender } from '../peers/drafts'
import { type OpenScenario, openScenario } from './open-scenario'
import { waitForAnswer } from './server-requests'
import { checkMayContinue, requireRunTakeOver } from './may-continue'
import { operatorOf } from '../team/caller'
import { restoreImages } from '../runs/restore-images'
import { abandon, headOf, loadRun, saver } from '../runs/runs'

/** A turn that is stored and under way. `run` keeps growing until `done`. */
export interface Started {
  id: string
  run: Run
  done: Promise<void>
}

/** Turns go ahead one to a pass of the event loop, so that in a rush all are accepted and shown before most are worked on. */
const starts = pLimit(1)

/** Records what `begin` adds, which claims the run, and then lets the loop go on in the background. */
async function drive(
  engine: RequestContext,
  { id, run, stored }: { id: string; run: Run; stored: number },
  { model, tool, redactor }: OpenScenario,
  debug: Debug | undefined,
  begin: (loop: Loop) => void,
): Promise<Started> {
  const controller = new AbortController()
  const live: Live = { controller, done: Promise.resolve(), debug: Debug.parse(debug), events: run.events, stored }
  const relayDraft = draftSender(engine.peers, id, live)
  const onDelta: Loop['onDelta'] = (seq, { kind, text }) => {
    if (live.draft?.seq !== seq) live.draft = { seq, text: '', reasoning: '' }
    live.draft[kind] += text
    engine.drafts.emit(id)
    relayDraft()
  }
  const save = saver(engine, id, run, stored, (count) => (live.stored = count))
  const { signal } = controller
  const ask = engine.ask ?? waitForAnswer(live)
  const loop: Loop = { run, clock: systemClock, signal, model, tool, ask, redactor, save, onDelta, debug: live.debug }
  begin(loop)
  await save()

  const endLease = keepLease(controller, () => engine.store.renew(id, engine.store.now() + LEASE_MS))
  engine.live.set(id, live)
  live.done = starts(() => pause(0))
    .then(() => runTurn(loop))
    .catch(async (error: unknown) => {
      await abandon(engine, id, error)
      throw error
    })
    .finally(() => {
      endLease()
      controller.abort('interrupted')
      if (engine.live.get(id) === live) engine.live.delete(id)
    })
  return { id, run, done: live.done }
}

function checkMessage(message: string): void {
  if (!message.trim()) throw new InputError('The message is empty. Write one, or pick a sample message.')
}

export async function startRun(
  context: RequestContext,
  scenario: Scenario,
  message: string,
  debug?: Debug,
): Promise<Started> {
  checkMessage(message)
  const open = await openScenario(context, scenario)
  const { setup, removed } = open.resolve()
  const run = beginRun(setup, Date.now(), removed)
  return drive(context, { id: newId(), run, stored: 0 }, open, debug, (loop) => beginTurn(loop, run.main, message))
}

/** A further turn of a stored run, under an edited scenario if one is given. */
export async function followUp(
  context: RequestContext,
  id: string,
  { message, scenario }: { message: string; scenario?: Scenario },
  debug?: Debug,
): Promise<Started> {
  checkMessage(message)
  const run = await loadRun(context, id)
  if (run.imported)
    throw new InputError(`Run ${id} was imported and cannot be added to. Fork it from one of its steps.`)
  if (statusOf(run) !== 'stopped')
    throw new ConflictError(`Run ${id} is still ${statusOf(run)}. Let its turn end, or cancel it.`)
  const next = scenario ?? run.main.setup.scenario
  const open = await openScenario(context, next)
  await requireRunTakeOver(context, id, run.main.turns.length + 1, next)
  return drive(context, { id, run, stored: run.events.length }, open, debug, (loop) => {
    const { setup, removed } = open.resolve()
    changeSetup(loop, setup, removed)
    beginTurn(loop, run.main, message)
  })
}

/**
 * Approves, denies, answers by hand or resumes, and continues the turn under the set-up that it began with. A turn that has
 * stopped may be resumed with another `model`.
 */
export async function continueRun(
  context: RequestContext,
  id: string,
  { action, via, model }: { action: Action; model?: ModelChoice; via: 'browser' | 'terminal' | 'experiment' },
  debug?: Debug,
): Promise<Started> {
  const run = await loadRun(context, id)
  if (model && (action.type !== 'resume' || statusOf(run) !== 'stopped'))
    throw new ConflictError('Only a turn that has stopped can be resumed with another model.')
  const { scenario } = run.main.setup
  const open = await openScenario(context, model ? { ...scenario, model } : scenario)
  await checkMayContinue(context, id, run, model)
  const operator = operatorOf(context, scenario, via)
  return drive(context, { id, run, stored: run.events.length }, open, debug, (loop) => {
    const resolved = model && open.resolve()
    applyAction(loop, action, operator, context.caller !== undefined)
    if (!resolved) return
    const { setup, removed } = resolved
    changeSetup(loop, { ...run.main.setup, scenario: setup.scenario, model: setup.model }, removed)
  })
}

/** A new run that goes on from a step of a stored one, under an edited scenario if one is given. */
export async function forkAt(
  context: RequestContext,
  from: string,
  { step, edits, scenario: given }: { step: number; edits: ForkEdits; scenario?: Scenario },
  debug?: Debug,
): Promise<Started> {
  const original = await loadRun(context, from)
  await restoreImages(context.store, original.events.slice(0, step + 1))
  const traced = forkScenario(original, step)
  const point = prefixFor(original, step, edits, redactorFor(context, [given ?? original.main.setup.scenario]))
  const open = await openScenario(context, given ?? traced ?? point.run.main.setup.scenario)
  return drive(context, { id: newId(), run: point.run, stored: 0 }, open, debug, (loop) =>
    forkRun(loop, from, point, open.resolve()),
  )
}

/** Breaks after the step that is under way. */
export async function pauseRun(engine: Engine, id: string): Promise<void> {
  const { leaseUntil } = await headOf(engine, id)
  if (leaseUntil === null || !(pauseHere(engine.live.get(id)) ?? (await engine.peers.ask('pause', id))))
    throw new ConflictError(`Run ${id} is not running in this server, so it cannot be paused here.`)
}
