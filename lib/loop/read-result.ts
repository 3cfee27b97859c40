import { countTokens } from '../cost/count-tokens'
import { fenceFor, personalDataFilter } from '../guards/filter-result'
import { handleIn, type View, type Window, windowOn } from '../policies/window'
import { errorResult, jsonResult, type ToolResult } from '../tools/tool'
import { numberedHandle, windowToolIn } from '../tools/window-handle'
import { textOf } from '../base/content'
import { type Call, guardedArgs, observationOf, resultOf, type Thread } from '../trace/run'
import { policyOf } from '../scenario/tool-policies'
import type { Setup } from '../scenario/setup'
import { type Loop, withoutSecrets } from './loop'
import { answerFetch } from '../policies/withheld'

export const observationsIn = ({ items }: Thread) => items.filter((item) => item.kind === 'observation')

const handleOf = (call: Call) => handleIn(textOf(observationOf(call) ?? []))

/** Only a memo: pages follow from the stored result and the set-up. */
const windows = new WeakMap<Call, { setup: Setup; window: Window }>()

/** Pages keep the size that they had when the result came, and pass through the current filters. */
function windowFor(loop: Loop, source: Call, handle: string): Window | undefined {
  const { thread, setup: then } = source.iteration.turn
  const { setup } = thread
  const policy = policyOf(then.scenario, source.tool)
  const result = resultOf(source)
  // Any other policy, or a person's edit, withheld the rest on purpose.
  if (!result || policy.kind !== 'window' || source.observed?.edited) return undefined
  const known = windows.get(source)
  if (known?.setup === setup) return known.window

  const stored = then.scenario.checks.secrets ? result : withoutSecrets(loop, thread, result).value
  const { text } = personalDataFilter(setup.scenario, textOf(stored))
  const wrap = fenceFor(source.tool, setup.scenario) ?? ((body: string) => body)
  const window = windowOn(text, policy.tokens, { tool: windowToolIn(setup.catalog).name, handle }, countTokens, wrap)
  windows.set(source, { setup, window })
  return window
}

/** Answers a call to the `window` tool from a result of the same thread. `view` and `source` are set unless it is an error. */
export function readResult(loop: Loop, call: Call): ToolResult & { view?: View; source?: Call } {
  const calls = observationsIn(call.iteration.turn.thread).map((item) => loop.run.calls.get(item.call))
  const sourceOf = (handle: string) =>
    calls.find((each, index) => each && (handle === numberedHandle(index) || handle === handleOf(each)))
  const fetched = answerFetch(guardedArgs(call) ?? {}, (handle) => {
    const source = sourceOf(handle)
    return source && windowFor(loop, source, handleOf(source) ?? handle)
  })
  if ('error' in fetched) return errorResult(fetched.error, fetched.message)
  return { ...jsonResult(fetched.view.body), view: fetched.view, source: sourceOf(fetched.handle) }
}
