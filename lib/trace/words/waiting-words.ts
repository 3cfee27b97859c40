import type { Run } from '../run'

/** What a paused run waits for, to follow "It waits for". */
export function waitingWords({ paused, calls }: Run): string | undefined {
  const tool = calls.get(paused?.call ?? '')?.request.name ?? 'a call'
  const words = {
    approval: `approval of ${tool}`,
    result: `the result of ${tool}`,
    reply: 'a reply in the model’s place',
    step: 'the next step',
  }
  return paused && words[paused.waitsFor]
}
