import { z } from 'zod'
import { parseWith } from '../../base/parse-with'
import { RunFilter } from '../../trace/listing/run-filter-schema'
import { BY_OWNER } from '../../trace/listing/spend'

const SpendQuery = RunFilter.extend({ by: z.string().min(1).max(64).default('model') })

/** A link to a spend report names it by a query string: a filter, and what to group `by`. */
export function readSpendQuery(target: string) {
  const { by, ...filter } = parseWith(SpendQuery, Object.fromEntries(new URLSearchParams(target)), 'The target')
  const subject = by === BY_OWNER ? 'person' : by
  return { by, filter, subject, title: `Spend by ${subject}` }
}
