import { SEVERITIES } from './finding'
import { RULES } from './lint'
import { RESULT_RULES } from './results/result-rules'

/** The rules for catalogs and for results: errors, then warnings, then hints. */
export const ALL_RULES = SEVERITIES.flatMap((severity) =>
  [...RULES, ...RESULT_RULES].filter((rule) => rule.severity === severity),
)
