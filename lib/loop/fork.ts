import { allowlistOf } from '../guards/allowlist'
import { InputError } from '../base/input-error'
import { textContent, textOf } from '../base/content'
import type { RunEvent } from '../trace/events'
import { foldEvents } from '../trace/fold'
import { callId } from '../trace/reply'
import { type Call, hasSampled, type Run, type Thread, type Turn } from '../trace/run'
import type { Setup } from '../scenario/setup'
import { rootTurn } from '../trace/step'
import { changeSetup, setupChangeOf } from './begin-run'
import { beginTurn } from './context-pack'
import { cleanParts } from './decide'
import type { ForkEdits } from './interventions'
import { type Loop, record, withoutSecrets } from './loop'
import { unfiltered } from './observe'
import type { Redactor } from '../redaction/secrets'

/** A copy of a run as it stood before a step, with what is still to be recorded in it. */
export interface ForkPoint {
  run: Run
  step: number
  edits: ForkEdits
  /** Set when the turn starts again. */
  message?: string
  call?: string
}

function locate(run: Run, step: number): { event: RunEvent; turn: Turn; call?: Call } {
  const event = run.events[step]
  // A server's sampling exists only while its call runs, so that call is what is done again.
  const host = run.calls.get(event?.thread ?? '')
  if (host?.attempts[0] && hasSampled(host)) return locate(run, host.attempts[0].started.seq)
  const thread = event?.thread === undefined ? run.main : run.calls.get(event.thread)?.thread
  const turn = thread?.turns.findLast(({ started }) => started.seq <= step)
  if (!event || !turn) throw new InputError(`Event ${step} is not a step of a turn, so the run cannot be forked there.`)
  return { event, turn, call: 'call' in event ? run.calls.get(event.call ?? '') : undefined }
}

/** The first event that the fork does again. */
function cutFor({ event, turn, call }: ReturnType<typeof locate>, { observation }: ForkEdits, again: boolean): number {
  if (call) {
    const first = call.guard ?? call.attempts[0]?.started ?? event
    return again || (event.type !== 'call-observed' && !observation) ? first.seq : (call.observed?.seq ?? Infinity)
  }
  if (event.type === 'turn-stopped' && turn.output) return turn.output.seq
  const { decisions = [] } =
    turn.iterations.findLast(({ decisions: [first] }) => first && first.started.seq <= event.seq) ?? {}
  return event.type.startsWith('model-') ? (decisions[0]?.started.seq ?? event.seq) : event.seq
}

/** Calls that ran beside this one end after the cut. Their results are kept, so that they do not run again. */
function besideCall({ events }: Run, call: Call, cut: number): RunEvent[] {
  const { calls } = call.iteration
  const earlier = calls.filter(
    (other, index) => other !== call && (index < calls.indexOf(call) || (other.attempts[0]?.started.seq ?? cut) < cut),
  )
  const ids = new Set(earlier.map(({ id }) => id))
  const isKept = (event: RunEvent) =>
    (event.type === 'call-started' || event.type === 'call-ended') && ids.has(event.call)
  return events
    .slice(cut)
    .filter(isKept)
    .map((event, index) => ({ ...event, seq: cut + index }))
}

/** The reply as if the model had written these arguments. Its signatures covered the old ones. */
function withArgs(event: RunEvent, call: Call, rawArgs: string, redactor: Redactor): RunEvent {
  if (event.type !== 'model-replied' || event !== call.iteration.reply) return event
  const written = event.parts.map((part, index) => ({
    ...part,
    ...(callId(event.seq, index) === call.id && { rawArgs, damage: undefined }),
    meta: undefined,
  }))
  return { ...event, parts: cleanParts({ redactor }, call.iteration.turn, written).parts, edited: true }
}

/** The original is only read. */
export function prefixFor(original: Run, step: number, edits: ForkEdits, redactor: Redactor): ForkPoint {
  const found = locate(original, step)
  const { event, call } = found
  const { rawArgs, observation } = edits
  if (!call && (rawArgs !== undefined || observation))
    throw new InputError('Arguments and observations belong to a call. Fork from one of its steps.')
  if (observation && !call?.observed) throw new InputError('That call has no observation to edit yet.')

  const turn = edits.message === undefined ? found.turn : rootTurn(found.turn)
  const isStart = event.type === 'turn-started' || event.type === 'input-checked' || event.type === 'context-packed'
  if (edits.message !== undefined || (isStart && !turn.thread.within)) {
    const message = edits.message ?? textOf(turn.started.content)
    return { run: foldEvents(original.events.slice(0, turn.started.seq)), step, edits, message }
  }

  const cut = cutFor(found, edits, rawArgs !== undefined)
  let events = original.events.slice(0, cut)
  if (call) events = events.concat(besideCall(original, call, cut))
  if (call && rawArgs !== undefined) events = events.map((kept) => withArgs(kept, call, rawArgs, redactor))
  return { run: foldEvents(events), step, edits, call: call?.id }
}

const openSubAgent = ({ turns }: Thread): Thread | undefined =>
  turns
    .at(-1)
    ?.iterations.at(-1)
    ?.calls.find((call) => call.thread && !call.attempts[0]?.ended)?.thread

const WORDS = {
  system: 'prompt',
  catalog: 'tools',
  allowlist: 'tools',
  model: 'model',
  cheaper: 'model',
  rawArgs: 'arguments',
}

function namesOf(edited: object): string[] {
  const words: Partial<Record<string, string>> = WORDS
  const names = new Set(Object.keys(edited).map((key) => words[key] ?? key))
  // Any change to the set-up changes the scenario, which is worth saying only when nothing else does.
  if (names.has('prompt') || names.has('tools') || names.has('model')) names.delete('scenario')
  return [...names]
}

/** A trace may go on past a call that it has no result for. Its fork does too, and does not run that call. */
function closeUnanswered(loop: Loop): void {
  const { main } = loop.run
  const content = textContent('No result was recorded for this call.')
  for (const { id, observed } of main.turns.at(-1)?.iterations.at(-1)?.calls ?? [])
    if (!observed) record(loop, main, { type: 'call-observed', call: id, outcome: 'unknown', ...unfiltered(content) })
}

/** Records the fork and its edits in `loop.run`, which is the point's copy. The turn can then be continued. */
export function forkRun(
  loop: Loop,
  from: string,
  point: ForkPoint,
  { setup, removed }: { setup: Setup; removed?: string[] },
): void {
  const { run } = loop
  const { step, edits, message } = point
  const isTrace = run.imported !== undefined
  const change = setupChangeOf(run.main.setup, setup)
  record(loop, run.main, { type: 'run-forked', from, step, edits: namesOf({ ...edits, ...change }) })
  changeSetup(loop, setup, removed)

  // A sub-agent in mid-turn keeps its own prompt and tools, and follows the rest.
  const { system: _, allowlist: __, ...shared } = change
  for (let inner = openSubAgent(run.main); inner && Object.keys(shared).length > 0; inner = openSubAgent(inner)) {
    const allowlist = allowlistOf(setup.catalog, setup.scenario, inner.setup.allowlist)
    record(loop, inner, { type: 'setup-changed', change: { ...shared, allowlist } })
  }

  if (message !== undefined) return beginTurn(loop, run.main, message)
  const call = run.calls.get(point.call ?? '')
  if (!call && isTrace) closeUnanswered(loop)
  if (!call || !edits.observation) return
  const { thread } = call.iteration.turn
  const { value: text, removed: lost } = withoutSecrets(loop, thread, edits.observation.text)
  const outcome = edits.observation.isError ? 'error' : 'ok'
  record(loop, thread, {
    type: 'call-observed',
    call: call.id,
    outcome,
    ...unfiltered(textContent(text)),
    edited: true,
    removed: lost,
  })
}
