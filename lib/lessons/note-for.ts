import { isUnscripted } from '../trace/answer'
import { textOf } from '../base/content'
import { type Call, observationOf } from '../trace/run'
import { checksOf, decisionOf, type Step } from '../trace/step'
import type { Note, StepMatch } from './lesson'

const callsOf = (step: Step): Call[] =>
  step.kind === 'decide' ? step.decision.iteration.calls : 'call' in step ? [step.call] : []

/** Undefined while the model is still deciding. */
export function noteKindOf(step: Step): Note['step'] | undefined {
  if (step.kind !== 'decide') return step.kind
  if (step.decision.ended?.type !== 'model-replied') return undefined
  return callsOf(step).length > 0 ? 'decide' : 'answer'
}

function contentOf(step: Step): string {
  switch (step.kind) {
    case 'input':
      return textOf(step.turn.started.content)
    case 'pack':
      return textOf(step.turn.pack?.memories?.content ?? [])
    case 'decide':
      return (step.decision.ended?.parts ?? []).map((part) => ('text' in part ? part.text : part.rawArgs)).join('\n')
    case 'hosted':
      return JSON.stringify(step.part.result)
    case 'call':
      return textOf(step.call.attempts[step.attempt]?.ended?.result ?? [])
    case 'observe':
      return textOf(observationOf(step.call) ?? [])
    case 'stop':
      return step.turn.stopped?.reason ?? ''
    default:
      return ''
  }
}

const wordsOf = (step: Step): string =>
  [contentOf(step), ...checksOf(step).map(({ name, status, detail = '' }) => `${name} ${status}: ${detail}`)].join('\n')

const isRetry = (step: Step): boolean =>
  step.kind === 'call' ? step.attempt > 0 : callsOf(step).some((call) => call.modelRetry > 0)

function sizeOf(step: Step): number {
  if (step.kind === 'decide') return step.decision.started.estimatedInput
  return (step.kind === 'observe' ? step.call.observed?.tokens : undefined) ?? NaN
}

function matches({ step: kind, tool, has, lacks, retry, iteration, tokens }: StepMatch, step: Step): boolean {
  const says = (words: string) => wordsOf(step).toLowerCase().includes(words.toLowerCase())
  return (
    kind === noteKindOf(step) &&
    (tool === undefined || callsOf(step).some((call) => call.request.name === tool)) &&
    (retry === undefined || retry === isRetry(step)) &&
    (iteration === undefined || iteration === decisionOf(step)?.iteration.number) &&
    (tokens === undefined || Math.abs(sizeOf(step) - tokens) <= tokens / 5) &&
    (has === undefined || says(has)) &&
    (lacks === undefined || !says(lacks))
  )
}

/** The steps of the turn's input, and of its iterations before this step's. Every iteration is before its output. */
function stepsBefore(step: Step): Step[] {
  const { turn } = step
  const own = 'call' in step || 'decision' in step ? decisionOf(step)?.iteration.number : undefined
  const done = step.kind === 'input' || step.kind === 'pack' ? [] : turn.iterations.slice(0, own && own - 1)
  return [
    { turn, kind: 'input' },
    { turn, kind: 'pack' },
    ...done.flatMap(({ decisions, calls }): Step[] => [
      ...decisions.map((decision): Step => ({ turn, kind: 'decide', decision })),
      ...calls.flatMap((call): Step[] => [
        { turn, kind: 'guard', call },
        ...call.attempts.map((_, attempt): Step => ({ turn, kind: 'call', call, attempt })),
        { turn, kind: 'observe', call },
      ]),
    ]),
  ]
}

/**
 * A note follows from what happened in the turn and not from the switches, so it also holds for a learner's own message
 * and with a real model. A reply that only says that the script has no rule gets none.
 */
export function noteFor(notes: readonly Note[], step: Step): Note | undefined {
  if (noteKindOf(step) === 'answer' && isUnscripted(step.turn)) return undefined
  const cameFirst = (earlier: StepMatch) => stepsBefore(step).some((other) => matches(earlier, other))
  return notes.find((note) => matches(note, step) && (note.after ?? []).every(cameFirst))
}
