import type { Debug } from '../loop/debug'
import type { Asked, GivenAnswer } from '../loop/loop'
import type { Draft } from '../store/recording-store'
import type { RunEvent } from '../trace/events'
import type { DraftPlace } from './peers/messages'

/** A run or an experiment that this process is running. */
export interface Work {
  controller: AbortController
  /** Settles when it has stopped or paused, and all of it is stored. */
  done: Promise<void>
}

/** A turn that this process is running. */
export interface Live extends Work {
  debug: Debug
  /** The run's events, of which the first `stored` are in the store. */
  events: readonly RunEvent[]
  stored: number
  draft?: Draft
  /** How much of the draft other processes have been sent. Absent until someone follows the turn through one. */
  relayed?: DraftPlace
  /** What a server has asked, while it waits for an answer from the browser. */
  request?: { asked: Asked; answer(given: GivenAnswer): void }
}

/** Undefined if the turn does not run here. */
export function pauseHere(live: Live | undefined): true | undefined {
  if (!live) return undefined
  live.debug.step = true
  return true
}

/** Undefined unless the request made at event `seq` is waiting here. */
export function answerHere(live: Live | undefined, seq: number, given: GivenAnswer): true | undefined {
  if (live?.request?.asked.seq !== seq) return undefined
  live.request.answer(given)
  live.request = undefined
  return true
}
