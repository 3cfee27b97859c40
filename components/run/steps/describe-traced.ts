import { plural, preview } from '@/lib/base/format'
import type { Call, Decision } from '@/lib/trace/run'
import type { Step } from '@/lib/trace/step'
import type { StepDescription } from './step-description'

function ofDecision({ ended, iteration: { calls, turn } }: Decision, own: StepDescription): Partial<StepDescription> {
  const names = preview([...new Set(calls.map(({ request }) => request.name))].join(', '), 200)
  if (ended?.type !== 'model-replied') return {}
  if (ended.edited && ended.proxied)
    return { badge: 'yours', foot: 'no model call', sentence: "You wrote this reply in the model's place." }
  if (calls.length > 0)
    return calls.some(({ modelRetry }) => modelRetry > 0) ? {} : { sentence: `The model asked for ${names}.` }
  if (ended.unrecorded)
    return { title: 'Model call', line: 'not recorded', sentence: 'The trace shows this call, but not what was said.' }
  const isAnswer = turn.stopped?.reason === 'answered' && turn.iterations.at(-1)?.reply === ended
  return isAnswer || own.state !== 'plain'
    ? {}
    : { title: 'Replies', sentence: 'The model replied and asked for no tool.' }
}

/** Counts the failures in a call's sub-agent, nested ones included. */
const failuresWithin = ({ thread }: Call): number =>
  (thread?.turns ?? [])
    .flatMap(({ iterations }) => iterations.flatMap(({ calls }) => calls))
    .reduce((sum, call) => sum + Number(call.observed?.outcome === 'error') + failuresWithin(call), 0)

function ofCall(call: Call): Partial<StepDescription> {
  const {
    request: { name },
    attempts,
    observed,
    thread,
  } = call
  const { turn } = call.iteration
  if (
    !attempts[0]?.ended &&
    turn.thread.trace?.isLive &&
    call.iteration === turn.thread.turns.at(-1)?.iterations.at(-1)
  )
    return {
      line: 'no result yet',
      state: 'working',
      sentence: `It is the agent's turn to run ${name}. The result is recorded when the model is sent it.`,
    }
  if (!attempts[0]?.ended)
    return { line: 'no result', state: 'plain', sentence: `The trace holds no result of this call to ${name}.` }
  if (observed?.errorGuessed)
    return {
      line: 'error, guessed',
      sentence: `What ${name} returned reads like an error. The trace does not mark it as one.`,
    }
  if (observed?.outcome === 'error') return { sentence: `The trace marks this call to ${name} as failed.` }
  if (!thread) return { line: 'returned', sentence: `The traced program ran ${name}, and the trace shows no failure.` }
  const sentence = `${name} ran a sub-agent, which had a context of its own.`
  const failures = failuresWithin(call)
  return failures > 0
    ? {
        line: `${plural(failures, 'error')} inside`,
        state: 'flagged',
        sentence: `${sentence} ${failures} of its calls failed.`,
      }
    : { line: 'sub-agent', sentence }
}

/** The parts of a step's description that differ for an imported trace. */
export function describeTraced(step: Step, own: StepDescription): Partial<StepDescription> {
  switch (step.kind) {
    case 'pack':
      return { title: 'Message', sentence: 'The turn begins with this message. Any checks on it are not recorded.' }
    case 'decide':
      return ofDecision(step.decision, own)
    case 'hosted':
      return { sentence: 'The provider ran this tool on its own side.' }
    case 'call':
      return ofCall(step.call)
    case 'observe':
      return {
        ...(step.call.observed?.errorGuessed && { title: 'Error' }),
        ...(step.call.observed?.edited && {
          sentence: 'You edited this. The model was shown it in place of the result.',
        }),
      }
    case 'stop': {
      const { reason, message = '' } = step.turn.stopped ?? {}
      const why =
        reason === 'answered' ? 'The model replied and asked for no tool.' : `The trace ends this turn as ${reason}.`
      return { sentence: `${why} ${message}`.trim() }
    }
    default:
      return {}
  }
}
