import type { Context } from '../trace/context'
import type { ModelChoice } from '../trace/setup/model'

const TOKENS_PER_MESSAGE = 4

/** The input tokens that a provider will bill for a context. */
export function estimateInput({ system, tools, items }: Context, _model: ModelChoice): number {
  return [system, ...tools, ...items].reduce((sum, { tokens }) => sum + tokens + TOKENS_PER_MESSAGE, 0)
}
