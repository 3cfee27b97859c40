import { randomBytes } from 'node:crypto'
import { type Action, applyAction } from '../loop/actions'
import { beginRun, changeSetup } from '../loop/begin-run'
import { systemClock } from '../loop/clock'
import { beginTurn } from '../loop/context-pack'
import type { Loop } from '../loop/loop'
import { runTurn } from '../loop/run-turn'
import { ConflictError, InputError } from '../text/input-error'
import { type Run, statusOf } from '../trace/run'
import type { Scenario } from '../trace/setup/scenario'
import type { Access } from './access'
import type { Engine, Live } from './engine'
import { type OpenScenario, openScenario } from './open-scenario'
import { LEASE_MS, loadRun, saver } from './runs'

const RENEW_EVERY_MS = 1000

/** A turn that is stored and under way. `run` keeps growing until `done`. */
export interface Started {
  id: string
  run: Run
  done: Promise<void>
}

/** Records what `begin` adds, which claims the run, and then lets the loop go on in the background. */
async function drive(
  engine: Engine,
  { id, run, stored }: { id: string; run: Run; stored: number },
  { model, tool, keys }: OpenScenario,
  begin: (loop: Loop) => void,
): Promise<Started> {
  const controller = new AbortController()
  const live: Live = { controller, done: Promise.resolve() }
  const onDelta: Loop['onDelta'] = (seq, { kind, text }) => {
    if (live.draft?.seq !== seq) live.draft = { seq, text: '', reasoning: '' }
    live.draft[kind] += text
    engine.changes.emit(id)
  }
  const save = saver(engine, id, run, stored)
  const loop: Loop = { run, clock: systemClock, signal: controller.signal, model, tool, keys, save, onDelta }
  begin(loop)
  await save()

  const renew = async () => {
    // A renewal that fails is tried again in a second; the next append is what decides whether the run goes on.
    if (!(await engine.store.renew(id, Date.now() + LEASE_MS).catch(() => true))) controller.abort('cancelled')
  }
  const heartbeat = setInterval(() => void renew(), RENEW_EVERY_MS)
  engine.live.set(id, live)
  live.done = runTurn(loop).finally(() => {
    clearInterval(heartbeat)
    controller.abort('interrupted')
    if (engine.live.get(id) === live) engine.live.delete(id)
  })
  return { id, run, done: live.done }
}

function checkMessage(message: string): void {
  if (!message.trim()) throw new InputError('The message is empty. Write one, or pick a sample message.')
}

export async function startRun(engine: Engine, scenario: Scenario, message: string, access: Access): Promise<Started> {
  checkMessage(message)
  const open = await openScenario(engine, scenario, access)
  const { setup, removed } = open.resolve()
  const run = beginRun(setup, Date.now(), removed)
  const id = randomBytes(6).toString('hex')
  return drive(engine, { id, run, stored: 0 }, open, (loop) => beginTurn(loop, run.main, message))
}

/** A further turn of a stored run, under an edited scenario if one is given. */
export async function followUp(
  engine: Engine,
  id: string,
  { message, scenario }: { message: string; scenario?: Scenario },
  access: Access,
): Promise<Started> {
  checkMessage(message)
  const run = await loadRun(engine, id)
  if (statusOf(run) !== 'stopped')
    throw new ConflictError(`Run ${id} is still ${statusOf(run)}. Let its turn end, or cancel it.`)
  const open = await openScenario(engine, scenario ?? run.main.setup.scenario, access)
  return drive(engine, { id, run, stored: run.events.length }, open, (loop) => {
    const { setup, removed } = open.resolve()
    changeSetup(loop, setup, removed)
    beginTurn(loop, run.main, message)
  })
}

/** Approves, denies, answers by hand or resumes, and continues the turn under the set-up that it began with. */
export async function continueRun(
  engine: Engine,
  id: string,
  { action, via }: { action: Action; via: 'browser' | 'terminal' },
  access: Access,
): Promise<Started> {
  const run = await loadRun(engine, id)
  const { scenario } = run.main.setup
  const open = await openScenario(engine, scenario, access)
  const operator = `${scenario.user ?? 'someone'} via ${via}`
  return drive(engine, { id, run, stored: run.events.length }, open, (loop) => applyAction(loop, action, operator))
}
