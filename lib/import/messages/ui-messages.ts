import type { JsonObject } from '../../base/content'
import { objectOf, objectsOf, stringOf } from '../json'

/** The AI SDK's chat interface keeps a call and its result in one part, named after the tool. */
function toolIn(part: JsonObject): JsonObject | undefined {
  const tool = objectOf(part.toolInvocation ?? part)
  const type = stringOf(part.type)
  const isTool = /^(tool-|dynamic-tool$)/.test(type) && tool.toolCallId && typeof tool.state === 'string'
  return isTool ? { toolName: type.slice('tool-'.length), ...tool } : undefined
}

function resultOf({ toolCallId = null, toolName = null, output, result, errorText }: JsonObject): JsonObject[] {
  const content = errorText ?? output ?? result
  return content === undefined ? [] : [{ role: 'tool', toolCallId, toolName, content, isError: Boolean(errorText) }]
}

/** One of the AI SDK's UI messages holds several model calls and their results. Any other message stands for itself. */
export function stepsIn(message: JsonObject): JsonObject[] {
  const parts = objectsOf(message.parts)
  if (!parts.some((part) => part.type === 'step-start' || toolIn(part))) return [message]
  const steps: { content: JsonObject[]; results: JsonObject[] }[] = []
  for (const part of parts) {
    const tool = toolIn(part)
    const last = steps.at(-1)
    // Where steps are not marked, words after a result are the next step's.
    const goesOn = last && part.type !== 'step-start' && (tool || last.results.length === 0)
    const step = goesOn ? last : { content: [], results: [] }
    if (step !== last) steps.push(step)
    if (tool) step.results.push(...resultOf(tool))
    if (part.type !== 'step-start') step.content.push(tool ? { ...tool, type: 'tool_call' } : part)
  }
  return steps.flatMap(({ content, results }) =>
    content.length > 0 ? [{ role: 'assistant', content }, ...results] : [],
  )
}
