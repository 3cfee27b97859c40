import { RESULT_ERROR_RULES } from './error-rules'
import type { ResultRule } from './result-rule'
import { RESULT_SIZE_RULES } from './size-rules'

export const RESULT_RULES = Object.entries<ResultRule>({ ...RESULT_ERROR_RULES, ...RESULT_SIZE_RULES }).map(
  ([id, rule]) => ({ id, ...rule }),
)
