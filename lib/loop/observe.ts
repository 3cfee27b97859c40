import { countParts } from '../cost/count-tokens'
import { filterResult, filterView } from '../guards/filter-result'
import { errorResult } from '../tools/tool'
import { readerFor } from '../tools/window-handle'
import { isWindowTool } from '../tools/window-tool'
import { beyondResult } from '../trace/around'
import { type CheckName, failedCheck } from '../trace/check'
import type { Content } from '../base/content'
import type { EventOf } from '../trace/events'
import { outcomeOf } from '../trace/outcome'
import type { Call } from '../trace/run'
import { sha256Of } from '../trace/sha256'
import { type Loop, record } from './loop'
import { observationsIn, readResult } from './read-result'

const REFUSALS: Partial<Record<CheckName, string>> = {
  json: 'unreadable_arguments',
  allowlist: 'tool_not_available',
  identity: 'no_identity',
  schema: 'invalid_arguments',
  repeat: 'repeated_failure',
}

/** What the model is told of a call that has no result. */
function withoutResult({ guard, decided, attempts, request }: Call): [error: string, message: string] {
  const refusal = guard && failedCheck(guard.checks)
  if (refusal) return [REFUSALS[refusal.name] ?? refusal.name, refusal.detail ?? '']
  if (decided?.approved === false)
    return ['denied', `This call was not approved and did not run.${decided.note ? ` Reason: ${decided.note}` : ''}`]
  if (attempts.length === 0) return ['not_run', 'The turn ended before this call ran.']
  const message = `${request.name} was started but its result was never received. It may or may not have taken effect.`
  return ['outcome_unknown', message]
}

function filter(loop: Loop, call: Call, { result, failure, removed = [] }: EventOf<'call-ended'>) {
  const { thread, setup } = call.iteration.turn
  const { scenario, catalog } = setup
  const { view, source } = (isWindowTool(call.tool) && !failure && readResult(loop, call)) || {}
  if (view) return filterView(view, source?.tool, scenario)
  const reader = readerFor(catalog, observationsIn(thread).length)
  const isError = failure !== undefined
  return filterResult(result, { tool: call.tool, scenario, removed, isError, keys: loop.redactor.keys(), reader })
}

/** Gives a call its one observation. */
export function observe(loop: Loop, call: Call): void {
  const { thread } = call.iteration.turn
  const ended = call.attempts.at(-1)?.ended
  const observed = { type: 'call-observed', call: call.id, outcome: outcomeOf(call) } as const
  if (ended) {
    const { content, ...filtered } = filter(loop, call, ended)
    const shown = { ...beyondResult(content, ended.result), sha256: sha256Of(content) }
    return record(loop, thread, { ...observed, ...filtered, ...shown })
  }
  const [error, message] = withoutResult(call)
  record(loop, thread, { ...observed, ...unfiltered(errorResult(error, message).content) })
}

/** An observation that the loop itself writes, so the result guard does not run on it. */
export const unfiltered = (content: Content) => ({
  content,
  tokens: countParts(content),
  sha256: sha256Of(content),
  checks: [],
})
