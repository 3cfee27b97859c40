import type { Description } from '@/components/workbench/describe-step'
import { preview } from '@/lib/text/format'
import type { Call, Decision } from '@/lib/trace/run'
import type { Step } from '@/lib/trace/step'

function ofDecision({ ended, iteration: { calls, turn } }: Decision, own: Description): Partial<Description> {
  const names = preview([...new Set(calls.map(({ request }) => request.name))].join(', '), 200)
  if (ended?.type !== 'model-replied') return {}
  if (calls.length > 0)
    return calls.some(({ modelRetry }) => modelRetry > 0) ? {} : { sentence: `The model asked for ${names}.` }
  if (ended.unrecorded)
    return { title: 'Model call', line: 'not recorded', sentence: 'The trace shows this call, but not what was said.' }
  const isAnswer = turn.stopped?.reason === 'answered' && turn.iterations.at(-1)?.reply === ended
  return isAnswer || own.state !== 'plain'
    ? {}
    : { title: 'Replies', sentence: 'The model replied and asked for no tool.' }
}

function ofCall({ request: { name }, attempts, observed }: Call): Partial<Description> {
  if (!attempts[0]?.ended)
    return { line: 'no result', state: 'plain', sentence: `The trace holds no result of this call to ${name}.` }
  if (observed?.errorGuessed)
    return {
      line: 'error, guessed',
      sentence: `What ${name} returned reads like an error. The trace does not mark it as one.`,
    }
  return observed?.outcome === 'error'
    ? { sentence: `The trace marks this call to ${name} as failed.` }
    : { line: 'returned', sentence: `The traced program ran ${name}, and the trace shows no failure.` }
}

/** Where a step of someone else's trace is told otherwise than one of our own loop. */
export function describeTraced(step: Step, own: Description): Partial<Description> {
  switch (step.kind) {
    case 'pack':
      return { title: 'Message', sentence: 'The turn begins with this message. Any checks on it are not recorded.' }
    case 'decide':
      return ofDecision(step.decision, own)
    case 'hosted':
      return { sentence: 'The provider ran this tool on its own side.' }
    case 'call':
      return ofCall(step.call)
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
