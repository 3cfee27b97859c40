import { textOf } from '../../base/content'
import type { RunEvent } from '../events'
import { callId } from '../reply'
import { type Call, type Decision, eventOfCall, observationOf, type Run, type Turn } from '../run'

/** A text of a run that can be searched for, and the step that shows it. */
export interface Passage {
  kind: 'message' | 'context' | 'model' | 'call' | 'result' | 'observation'
  tool?: string
  step: string
  text: string
  /** A `result` that stands in for an observation which a trace lacks. */
  standsIn?: true
}

const ESCAPE = /\\(?:u([\da-fA-F]{4})|([nrt])|(["\\/]))/g

/** JSON's escapes would hide the word after a line break, and every accented one. */
export function readable(text: string): string {
  const unescape = (_: string, code?: string, space?: string, itself = '') =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : space ? ' ' : itself
  return (/^[^{["]{0,200}(\{\s*"|\[\s*["{[])|^"/.test(text) ? text.replace(ESCAPE, unescape) : text).normalize()
}

/** A trace may lack any step, so each text goes to the nearest one that there is. */
function firstStep({ input, pack, iterations: [first], stopped, started }: Turn): RunEvent {
  return input ?? pack ?? first?.decisions[0]?.started ?? eventOfCall(first?.calls[0]) ?? stopped ?? started
}

function* replyPassages({ started, ended }: Decision): Generator<Passage> {
  if (!ended) return
  const said = ended.parts.flatMap((part) => ('text' in part ? part.text : []))
  if (ended.type === 'model-failed') said.push(ended.error.message)
  yield { kind: 'model', step: String(started.seq), text: said.join('\n') }
  for (const [index, part] of ended.parts.entries()) {
    if (part.type !== 'hosted') continue
    const place = { tool: part.name, step: callId(started.seq, index) }
    yield { kind: 'call', ...place, text: `${part.name} ${part.rawArgs}` }
    yield { kind: 'observation', ...place, text: JSON.stringify(part.result) }
  }
}

function* callPassages(call: Call, from: number): Generator<Passage> {
  const { id, observed, attempts, request, iteration } = call
  const tool = request.name
  const { seq } = eventOfCall(call) ?? iteration.decisions.at(-1)?.started ?? firstStep(iteration.turn)
  if (Number.parseInt(id) >= from) yield { kind: 'call', tool, step: String(seq), text: `${tool} ${request.rawArgs}` }
  if (!observed || observed.seq < from) return
  yield { kind: 'observation', tool, step: String(observed.seq), text: textOf(observationOf(call) ?? []) }
  for (const { started, ended } of observed.content ? attempts : attempts.slice(0, -1))
    if (ended)
      yield {
        kind: 'result',
        tool,
        step: String(started.seq),
        text: textOf(ended.result),
        standsIn: observed.unrecorded,
      }
}

/** A text with no step of its own goes to the next model call, or else to the last. */
function* addedPassages({ events, decisions, main }: Run, from: number): Generator<Passage> {
  let shown: RunEvent | undefined = decisions.at(-1)?.started ?? main.turns.at(-1)?.started
  for (const event of events.slice(from).toReversed()) {
    if (event.type === 'model-started') shown = event
    if (event.type !== 'context-added' || !shown) continue
    const text = textOf(event.as.kind === 'model' ? event.as.parts : event.content)
    yield { kind: 'context', step: String(shown.seq), text }
  }
}

/** The passages of the events from `from` on, in no set order. A `result` is given where the model saw something else. */
export function* passagesOf(run: Run, from = 0): Generator<Passage> {
  const calls = [...run.calls.values()]
  for (const { turns } of [run.main, ...run.detached.values(), ...calls.flatMap(({ thread }) => thread ?? [])])
    for (const turn of turns)
      if (turn.started.seq >= from)
        yield { kind: 'message', step: String(firstStep(turn).seq), text: textOf(turn.started.content) }
  for (const decision of run.decisions) if ((decision.ended?.seq ?? -1) >= from) yield* replyPassages(decision)
  for (const call of calls) yield* callPassages(call, from)
  yield* addedPassages(run, from)
}

const MOST_PER_TEXT = 100_000
const MOST_AT_ONCE = 20_000_000

/** The longest start of each text that keeps them all within a total. */
function fairLength(lengths: number[], total: number): number {
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(total / (lengths.length - index))
    if (length > share) return share
    total -= length
  }
  return Infinity
}

/** What the search over all runs knows of some passages. */
export function* indexedTexts(passages: Iterable<Passage>): Generator<string> {
  const texts = [...passages].flatMap(({ kind, text, standsIn }) => (kind === 'result' && !standsIn ? [] : text))
  const lengths = texts.map(({ length }) => Math.min(length, MOST_PER_TEXT))
  const kept = Math.min(MOST_PER_TEXT, fairLength(lengths, MOST_AT_ONCE))
  for (const text of texts) yield readable(text.slice(0, kept))
}
