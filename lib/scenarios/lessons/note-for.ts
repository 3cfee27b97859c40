import { textOf } from '../../trace/content'
import { type Call, observationOf } from '../../trace/run'
import { checksOf, type Step } from '../../trace/step'
import type { Note } from './lesson'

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

/** A note follows from what happened in the step and not from the switches, so it also holds with a real model. */
export const noteFor = (notes: readonly Note[], step: Step): Note | undefined =>
  notes.find(
    ({ step: kind, tool, has, retry }) =>
      kind === noteKindOf(step) &&
      (tool === undefined || callsOf(step).some((call) => call.request.name === tool)) &&
      (retry === undefined || retry === isRetry(step)) &&
      (has === undefined || wordsOf(step).toLowerCase().includes(has.toLowerCase())),
  )
