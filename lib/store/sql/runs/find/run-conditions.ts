import {
  activeRangeOf,
  labelConditionsOf,
  type RunFilter,
  type TimeRange,
  timeRangeOf,
} from '../../../../trace/listing/run-filter'
import { LABEL_KINDS } from '../../../../trace/listing/label-kinds'
import { termsOf } from '../../../../trace/listing/search-words'
import type { Database } from '../../database'
import type { Statement } from '../../statement'
import { hasLabel, meetsLabel } from '../label-sql'

/** Naming a scenario asks for its runs, and an experiment's have scenarios of their own. */
export function experimentRunsCondition({ experiments, scenario }: RunFilter): string {
  if (experiments === 'only') return 'run IN (SELECT run FROM experiment_runs)'
  return experiments === 'include' || scenario
    ? 'TRUE'
    : 'NOT EXISTS (SELECT 1 FROM experiment_runs WHERE run = runs.run)'
}

/** The runs that started outside a range of time, and paid within it. */
export const carriedInto = ({ from, to }: TimeRange): Statement => [
  'run IN (SELECT run FROM later_spend WHERE at >= ? AND at < ? AND (created_at < ? OR created_at >= ?))',
  from,
  to,
  from,
  to,
]

/** A condition on `runs`. */
export function whereOf({ dialect }: Database, filter: RunFilter, ...more: Statement[]): Statement {
  const { from, to } = timeRangeOf(filter)
  const conditions: Statement[] = [
    ['created_at >= ? AND created_at < ?', from, to],
    [experimentRunsCondition(filter)],
    ...more,
  ]
  for (const kind of LABEL_KINDS) if (filter[kind] && kind !== 'label') conditions.push(hasLabel(kind, filter[kind]))
  conditions.push(...labelConditionsOf(filter).map(meetsLabel))
  if (filter.since ?? filter.until) {
    const active = activeRangeOf(filter)
    const [carried, ...values] = carriedInto(active)
    conditions.push([`(created_at >= ? AND created_at < ? OR ${carried})`, active.from, active.to, ...values])
  }
  // The second part lets the index of owned runs be used.
  if (filter.owner) conditions.push(["owner = ? AND owner <> ''", filter.owner])
  if (filter.q) {
    // Each term is looked up alone, since they may be in different turns.
    const terms = termsOf(filter.q).map(dialect.search.matches)
    conditions.push(...(terms.length > 0 ? terms : [['FALSE'] satisfies Statement]))
  }
  return [conditions.map(([sql]) => sql).join(' AND '), ...conditions.flatMap(([, ...values]) => values)]
}
