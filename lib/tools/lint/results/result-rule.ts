import { commandOf } from '../../../trace/words/main-argument'
import type { Problem, Severity } from '../finding'
import type { Returned } from './returned'

export interface ResultRule {
  severity: Severity
  finds: string
  check: (returned: Returned) => Problem | false | undefined
}

/** A shell or an interpreter returns what the model's own command printed, which is not the tool's doing. */
export const runsCode = ({ args }: Returned): boolean =>
  commandOf(args) !== undefined || ['code', 'script', 'chars'].some((name) => typeof args[name] === 'string')
