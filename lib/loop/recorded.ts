import type { ToolResult } from '../tools/tool'
import { textContent } from '../base/content'
import { failureKey } from '../trace/fold'
import type { Call, Run } from '../trace/run'

/** The nth call with some arguments gets the nth result that was recorded for them. */
export function recordedResult({ calls }: Run, call: Call): ToolResult | undefined {
  const { scenario } = call.iteration.turn.setup
  const name = call.tool?.source.name ?? ''
  const answer = scenario.tools.find((tool) => tool.name === name)?.answer
  if (answer?.kind !== 'hand' || !answer.recorded) return undefined
  const key = failureKey(name, call.requestedArgs)
  const earlier = [...calls.values()].filter(
    (other) =>
      other.attempts[0]?.ended &&
      other.iteration.turn.thread === call.iteration.turn.thread &&
      failureKey(other.tool?.source.name ?? other.request.name, other.requestedArgs) === key,
  )
  const found = answer.recorded.filter(({ args }) => failureKey(name, args) === key)[earlier.length]
  return found && { content: textContent(found.result), isError: found.isError }
}
