import { plural } from '../base/format'
import type { RunEvent } from '../trace/events'
import { leftOutOf } from '../trace/files/export-contents'
import type { Run } from '../trace/run'

const isAltered = (event: RunEvent | undefined): boolean => event?.leftOut !== undefined

/**
 * Whether the step that `event` records read something that an export left out, so that it cannot be judged. `run` is
 * the replay so far, and `hasOwnScenario` says that it runs on the file's scenario and not on a whole one.
 */
export function readsLeftOut(event: RunEvent, run: Run, hasOwnScenario: boolean): boolean {
  switch (event.type) {
    case 'context-packed':
      return isAltered(event) || (hasOwnScenario && run.events.some(({ leftOut }) => leftOut?.includes('data')))
    case 'setup-changed':
    case 'context-edited':
      return isAltered(event)
    case 'call-guarded':
      return isAltered(event) || isAltered(run.calls.get(event.call)?.iteration.reply)
    case 'call-observed': {
      const call = run.calls.get(event.call)
      // A page is read from an earlier call's result.
      if (call?.tool?.source.kind === 'window') return run.events.some((each) => 'call' in each && isAltered(each))
      return isAltered(event) || isAltered(call?.attempts.at(-1)?.ended)
    }
    case 'output-checked': {
      const thread = run.calls.get(event.thread ?? '')?.thread ?? run.main
      const turn = thread.turns.at(-1)
      // With the check off, a withheld answer would pass whatever it said.
      if (turn?.iterations.at(-1)?.reply?.leftOut?.includes('answer')) return turn.setup.scenario.checks.leaks
      return run.events.some((each) => (each.type === 'call-ended' || each.type === 'call-observed') && isAltered(each))
    }
    default:
      return false
  }
}

/** What a replay of a default export could not do, if anything. */
export function leftOutNote({ events }: Run, unchecked: number, differs: boolean): string | undefined {
  const leftOut = leftOutOf(events)
  if (!leftOut || (unchecked === 0 && !differs)) return undefined
  const taken = unchecked > 0 ? `, so ${plural(unchecked, 'step')} could only be taken as recorded` : ''
  return `This run was exported without ${leftOut}${taken}. To check every step, export the original with --everything.`
}
