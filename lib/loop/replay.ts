import stringify from 'safe-stable-stringify'
import { pause } from '../base/pause'
import { preview } from '../base/format'
import { InputError } from '../base/input-error'
import { type Check, failedCheck } from '../trace/check'
import { textOf } from '../base/content'
import type { RunEvent } from '../trace/events'
import { applyEvent, foldEvents } from '../trace/fold'
import { hasSampled, observationOf, type Run } from '../trace/run'
import type { Setup } from '../scenario/setup'
import { wantsAttempt } from './call-tool'
import { type Loop, NO_OUTSIDE_CALLS } from './loop'
import { leftOutNote, readsLeftOut } from './replay-left-out'
import { sha256Of } from '../trace/sha256'
import { advance } from './run-turn'
import { searchFor } from './search'

export interface Divergence {
  /** The recorded event at which the replay diverges. */
  seq: number
  /** The step, in words. */
  step: string
  kind: 'hash' | 'step'
  recorded: string
  replayed: string
}

export interface Replay {
  /** How many of the loop's steps came out the same. */
  steps: number
  difference: Divergence | null
  /** Set where what an export left out bears on the result. */
  note?: string
}

class Intercepted extends Error {
  constructor(readonly event: RunEvent) {
    super()
  }
}

/** What the real loop would record next. It is stopped at that event, so before it touches anything. */
async function nextEvent(run: Run, abortReason?: string): Promise<RunEvent | undefined> {
  const turn = run.main.turns.at(-1)
  const loop: Loop = {
    ...NO_OUTSIDE_CALLS,
    run,
    clock: { now: () => 0, after: () => () => {} },
    signal: abortReason ? AbortSignal.abort(abortReason) : new AbortController().signal,
    save: async () => {},
    intercept(event) {
      throw new Intercepted(event)
    },
  }
  try {
    if (turn) await advance(loop, turn)
  } catch (error) {
    if (error instanceof Intercepted) return error.event
    throw error
  }
  return undefined
}

function verdictOf(checks: Check[]): string {
  const failed = failedCheck(checks)
  if (failed) return `fails the ${failed.name} check`
  const notable = checks.filter(({ status }) => status === 'flagged' || status === 'waiting')
  return notable.length > 0
    ? notable.map(({ name, status }) => `is ${status} at the ${name} check`).join(' and ')
    : 'passes'
}

const nameOf = (run: Run, call: string | undefined) => run.calls.get(call ?? '')?.request.name

/** What the loop decided at an event, in words that are equal exactly when the decisions are. Null for what came from outside. */
function decisionAt(event: RunEvent, run: Run): string | null {
  switch (event.type) {
    case 'input-checked':
      return `the message ${verdictOf(event.checks)}`
    case 'context-packed':
      return `the context pack has ${event.memories?.found ? JSON.stringify(textOf(event.memories.content)) : 'no memories'}`
    case 'setup-changed':
      return event.thread && !run.calls.get(event.thread)?.thread
        ? `a sub-agent starts with ${stringify({ ...event.change, system: event.change.system?.text })}`
        : null
    case 'context-edited':
      return `the observations at events ${event.edits.map(({ item }) => item).join(', ')} become ${stringify(event.edits[0]?.to)}`
    case 'model-started':
      return `the ${event.cheaper ? 'cheaper ' : ''}model is called${event.closing ? ' to close the turn' : ''}`
    case 'call-guarded':
      return `${nameOf(run, event.call)} ${stringify(event.args ?? run.calls.get(event.call)?.requestedArgs)} ${verdictOf(event.checks)}`
    case 'call-started':
      return `${nameOf(run, event.call)} runs`
    case 'call-observed':
      return event.edited
        ? null
        : `${nameOf(run, event.call)} is observed as ${event.outcome}, with hash ${event.sha256}`
    case 'output-checked':
      return `the answer ${verdictOf(event.checks)}`
    case 'turn-stopped':
      return `the turn stops: ${event.reason}`
    default:
      return null
  }
}

/** A recorded reply answers only the request that it was given. */
function requestDifference(recorded: Run, run: Run): [recorded: string, replayed: string] | undefined {
  const before = recorded.decisions[run.decisions.length - 1]
  const now = run.decisions.at(-1)
  if (!before || !now) return undefined
  if (before.system.text !== now.system.text)
    return [
      `the system prompt is ${JSON.stringify(before.system.text)}`,
      `the system prompt is ${JSON.stringify(now.system.text)}`,
    ]
  if (before.tools === recorded.decisions[run.decisions.length - 2]?.tools && now.tools === run.decisions.at(-2)?.tools)
    return undefined
  const sent = (tool: Setup['catalog'][number] | undefined) =>
    tool
      ? `the model is sent ${tool.name}: ${JSON.stringify(tool.description)} ${stringify(tool.parameters)}`
      : 'the model is sent no further tool'
  const longer = before.tools.length > now.tools.length ? before.tools : now.tools
  const index = longer.findIndex((_, at) => sent(before.tools[at]) !== sent(now.tools[at]))
  return index === -1 ? undefined : [sent(before.tools[index]), sent(now.tools[index])]
}

/** Another set-up may change what a search finds, though the model was sent none of the tools that differ. */
async function searchDifference(recorded: Run, run: Run, id: string): Promise<[string, string] | undefined> {
  const say = async ({ calls }: Run) => {
    const call = calls.get(id)
    return `the search finds ${(call && (await searchFor(call)).found.join(', ')) || 'nothing'}`
  }
  const was = await say(recorded)
  const is = await say(run)
  return was === is ? undefined : [was, is]
}

const LANES: Partial<Record<RunEvent['type'], string>> = {
  'input-checked': 'input check',
  'context-packed': 'context pack',
  'context-edited': 'masking',
  'model-started': 'decide',
  'call-guarded': 'guard',
  'call-observed': 'observe',
  'output-checked': 'output check',
  'turn-stopped': 'stop',
}

function placeOf(event: RunEvent, run: Run): string {
  const turn = run.main.turns.findLastIndex(({ started }) => started.seq <= event.seq)
  const decision = run.decisions.findLast(({ started }) => started.seq <= event.seq && started.thread === event.thread)
  const inTurn = decision && decision.started.seq > (run.main.turns[turn]?.started.seq ?? 0)
  const tool = 'call' in event && nameOf(run, event.call)
  const step = `${LANES[event.type] ?? 'call'}${tool ? ` of ${preview(tool)}` : ''}`
  return [`turn ${turn + 1}`, event.thread && 'sub-agent', inTurn && `iteration ${decision.iteration.number}`, step]
    .filter(Boolean)
    .join(', ')
}

/** The reason of the next stop, if something outside the loop caused it. */
function abortAfter(events: readonly RunEvent[], seq: number): string | undefined {
  for (let index = seq; index < events.length; index++) {
    const event = events[index]
    if (event?.type === 'model-started') return undefined
    if (event?.type === 'turn-stopped')
      return ['cancelled', 'interrupted', 'time-cap'].includes(event.reason) ? event.reason : undefined
  }
  return undefined
}

/**
 * Continues the real loop from every prefix of a run, and compares what it does with what it did. Replies, results and
 * people's decisions come from the recording. `edit` gives the set-up to replay under in place of each recorded one.
 */
export async function replay(recorded: Run, edit?: (setup: Setup) => Setup): Promise<Replay> {
  const [first, ...rest] = recorded.events
  if (first?.type !== 'run-started' || first.imported)
    throw new InputError(
      'Only a run that Turnscope made can be replayed: a trace from elsewhere does not hold its guards.',
    )
  let { setup } = first
  const run = foldEvents([{ ...first, setup: edit?.(setup) ?? setup }])
  let steps = 0
  let unchecked = 0

  for (const event of rest) {
    await pause()
    const host = recorded.calls.get(event.thread ?? '')
    if (host && hasSampled(host)) {
      // The server asked for this model call, so it is no step of the loop.
      applyEvent(run, event)
      continue
    }
    const differs = (kind: Divergence['kind'], [was, is]: [string, string]): Replay => ({
      steps,
      difference: { seq: event.seq, step: placeOf(event, recorded), kind, recorded: was, replayed: is },
      note: leftOutNote(recorded, unchecked, true),
    })
    if (event.type === 'call-observed') {
      const call = recorded.calls.get(event.call)
      const sha256 = sha256Of((call && observationOf(call)) ?? [])
      if (sha256 !== event.sha256)
        return differs('hash', [`the hash is ${event.sha256}`, `its content has hash ${sha256}`])
    }

    const expected = decisionAt(event, run)
    let isChecked = expected !== null
    // Calls that run together start in no fixed order, so replay only checks that each was allowed to start.
    const started = event.type === 'call-started' && run.calls.get(event.call)
    if (expected !== null && !(started && wantsAttempt(started))) {
      const say = (next: RunEvent | undefined) =>
        (next && (decisionAt(next, run) ?? next.type.replace('-', ' '))) ?? 'the turn is over'
      const actual = say(await nextEvent(run))
      const abort = actual !== expected && abortAfter(recorded.events, event.seq)
      if (actual !== expected && !(abort && say(await nextEvent(run, abort)) === expected)) {
        if (!readsLeftOut(event, run, !edit)) return differs('step', [expected, actual])
        isChecked = false
        unchecked++
      }
    }

    if (event.type === 'setup-changed' && event.thread === undefined && edit) {
      setup = { ...setup, ...event.change }
      applyEvent(run, { ...event, change: edit(setup) })
    } else applyEvent(run, event)
    const request = event.type === 'model-started' && requestDifference(recorded, run)
    if (request) return differs('step', request)
    const search =
      edit && event.type === 'call-ended' && event.found && (await searchDifference(recorded, run, event.call))
    if (search) return differs('step', search)
    if (isChecked) steps++
  }
  return { steps, difference: null, note: leftOutNote(recorded, unchecked, false) }
}
