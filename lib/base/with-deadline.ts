import { createContext, Script } from 'node:vm'
import { formatMs, preview } from './format'
import { InputError } from './input-error'
import { patternOf } from './pattern'

const DEADLINE_MS = 1000

const slot = createContext({})
const call = new Script('work()')

/**
 * Runs our own synchronous code, and throws an `InputError` about `thing` if it takes too long. Node's `vm` timeout is
 * the one way to stop a regular expression that someone else wrote. It is not a sandbox, and each use costs a thread.
 */
export function withDeadline<T>(thing: string, work: () => T): T {
  slot.work = work
  try {
    return call.runInContext(slot, { timeout: DEADLINE_MS })
  } catch (error) {
    // The error belongs to the other context, so `instanceof` cannot tell.
    if (!String(error).includes('Script execution timed out')) throw error
    throw new InputError(
      `${thing} was stopped after ${formatMs(DEADLINE_MS)}. Look for a repeat inside a repeat, such as (a+)+.`,
    )
  } finally {
    slot.work = undefined
  }
}

/** The first match of a person's pattern. Throws an `InputError` if it runs away. */
export function matchPattern(pattern: string | RegExp, text: string): RegExpExecArray | null {
  const compiled = typeof pattern === 'string' ? patternOf(pattern) : new RegExp(pattern)
  return withDeadline(`The pattern /${preview(compiled.source)}/`, () => compiled.exec(text))
}
