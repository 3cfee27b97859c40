import { createContext, Script } from 'node:vm'

const slot = createContext({})
const call = new Script('work()')

/**
 * Runs our own synchronous code, and throws if it takes longer than `ms`. Node's `vm` timeout is the one way to stop a
 * regular expression that someone else wrote. It is not a sandbox.
 */
export function withDeadline<T>(ms: number, work: () => T): T {
  slot.work = work
  return call.runInContext(slot, { timeout: ms })
}
