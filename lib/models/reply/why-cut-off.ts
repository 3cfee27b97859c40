import { formatCount } from '../../base/format'
import type { JsonObject } from '../../base/content'
import { textAt } from '../../base/json-path'
import type { Usage } from '../../trace/reply'
import type { ModelChoice } from '../../scenario/model'
import { PROVIDERS } from '../providers'

export const MAKE_ROOM = 'Cut observations with a policy, allow fewer tools, or give the model a larger context.'
const FULL_CONTEXT = /context_window|model_length/
/** A server may count a few tokens fewer than the limit at which it stopped. */
const NEARLY = 0.9

/** Why a reply ended unfinished. Most servers have one word for a full context and for an output limit. */
export function whyCutOff(
  { provider, maxOutputTokens }: ModelChoice,
  { raw, usage }: { raw?: JsonObject; usage: Usage | null },
): string {
  if (FULL_CONTEXT.test(`${textAt(raw, 'finish')} ${textAt(raw, 'finishDetail')}`))
    return `The model's context is full. ${MAKE_ROOM}`

  // These servers write until the context is full, unless they are given a limit.
  const { wire, local } = PROVIDERS[provider]
  const isOwnServer = wire === 'chat' && (local || provider === 'compatible')
  const { inputTokens, outputTokens } = usage ?? {}
  if (!isOwnServer || (maxOutputTokens && (outputTokens ?? Infinity) >= maxOutputTokens * NEARLY))
    return "The reply reached its output limit. Raise that limit in the model's settings."
  const size = inputTokens && outputTokens ? ` at ${formatCount(inputTokens + outputTokens)} tokens` : ''
  return `The model's context is full${size}, unless the server limits replies itself. ${MAKE_ROOM}`
}
