import { memoize } from '../base/memoize'
import { searchLimitOf } from '../scenario/deferral'
import { allowedTools, type Setup } from '../scenario/setup'
import { answerSearch, type SearchAnswer } from '../tools/search/find-tools'
import { type Call, guardedArgs } from '../trace/run'

/** One list for each set-up, so that its index is built once. */
const searchedIn = memoize((setup: Setup) => allowedTools(setup))

/** Answers a call to the search tool. It finds only what the call's own thread may use. */
export function searchFor(call: Call): Promise<SearchAnswer> {
  const { setup } = call.iteration.turn
  return answerSearch(searchedIn(setup), guardedArgs(call) ?? {}, searchLimitOf(setup.scenario))
}
