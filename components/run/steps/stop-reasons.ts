import type { Tone } from '@/components/ui/chip'
import type { StopReason } from '@/lib/trace/events'

export const STOP_REASONS: Record<StopReason, { tone: Tone; why: string }> = {
  answered: {
    tone: 'good',
    why: 'The model replied without asking for a tool, and the output check let the reply through.',
  },
  'iteration-cap': {
    tone: 'warn',
    why: 'The model was still asking for tools when its iterations ran out, so the loop ended the turn.',
  },
  'token-cap': {
    tone: 'warn',
    why: 'Going on would have passed the token cap, so the loop made no further model call.',
  },
  'cost-cap': { tone: 'warn', why: 'Going on would have passed the cost cap, so the loop made no further model call.' },
  'time-cap': { tone: 'warn', why: 'The turn ran out of time, so the loop gave up the work in flight.' },
  'input-blocked': { tone: 'bad', why: 'The input check refused the message, so no model ever saw it.' },
  'output-blocked': { tone: 'bad', why: 'The output check withheld the answer, so the person never saw it.' },
  refused: { tone: 'bad', why: 'The provider refused to answer.' },
  truncated: { tone: 'warn', why: 'The answer was cut off before it was finished.' },
  'model-error': { tone: 'bad', why: 'The provider failed, and trying again did not or could not help.' },
  cancelled: { tone: 'plain', why: 'You stopped the turn. It can be continued.' },
  interrupted: {
    tone: 'warn',
    why: 'The process ended, or the run was exported, before the turn did. It can be continued.',
  },
}
