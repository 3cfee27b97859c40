import { z } from 'zod'
import type { RunLabels } from '../labels/labels'

export const MOST_SEARCH_CHARS = 300
export const SearchText = z.string().trim().max(MOST_SEARCH_CHARS)

const text = SearchText.optional()
const moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'expected a day such as 2027-01-31 or a time such as 2027-01-31T09:00:00Z',
})

const Labels = z.strictObject({
  scenario: text,
  model: text,
  tool: text,
  /** A tool that failed. */
  failed: text,
  /** How any of its turns ended: a stop reason, `cap` for any cap, `running`, `paused` or `unknown`. */
  stop: text,
  source: text,
  service: text,
  /** `real`, `example` or `none`. */
  price: text,
  /** `good` or `bad`. */
  mark: text,
  /** `KEY=VALUE`, or `KEY=` for the runs that lack it. Several are given one to a line. */
  label: z.string().trim().max(4000).optional(),
})
export const LabelKind = Labels.keyof()
export type LabelKind = z.infer<typeof LabelKind>

/** What a run can be filtered by. A run may have several of a kind. */
export type Label = [kind: LabelKind, value: string]

export const filterLabelsOf = (labels: RunLabels = {}): Label[] =>
  Object.entries(labels).map(([key, value]) => ['label', `${key}=${value}`])

/** Every part must hold, and an empty one is no condition. Strict, since a misspelt part would widen a deletion. */
export const RunFilter = Labels.extend({
  q: text,
  /** On a team server, the id of the person who made it. */
  owner: text,
  /** The runs that experiments made are left out, unless this or `scenario` asks for them. */
  experiments: z.enum(['', 'include', 'only'], 'expected include or only').optional(),
  /** When the run started. A day is in UTC and included; a time in `to` is not included. */
  from: moment.optional(),
  to: moment.optional(),
  /** As `from` and `to`, but a run also matches by any model call that it made then. Its spend is only that of those calls. */
  since: moment.optional(),
  until: moment.optional(),
})
export type RunFilter = z.infer<typeof RunFilter>

export const DAY_MS = 86_400_000

/** In milliseconds, from `from` up to but not including `to`. */
export interface TimeRange {
  from: number
  to: number
}

export const timeRangeOf = ({ from, to }: RunFilter): TimeRange => ({
  from: from ? Date.parse(from) : Number.MIN_SAFE_INTEGER,
  to: to ? Date.parse(to) + (to.includes('T') ? 0 : DAY_MS) : Number.MAX_SAFE_INTEGER,
})

export const activeRangeOf = ({ since, until }: RunFilter) => timeRangeOf({ from: since, to: until })

export const labelConditionsOf = ({ label }: RunFilter): string[] => label?.split('\n').filter(Boolean) ?? []

const SORT_COLUMNS = [
  'started',
  'title',
  'mark',
  'stop',
  'origin',
  'model',
  'modelCalls',
  'toolCalls',
  'tokens',
  'cost',
] as const
export type SortColumn = (typeof SORT_COLUMNS)[number]

/** A column, or `label.KEY`. A `-` before it puts the greatest first. */
export const RunSort = z
  .string()
  .regex(
    new RegExp(String.raw`^-?(${SORT_COLUMNS.join('|')}|label\.[^=]+)$`),
    `expected one of ${SORT_COLUMNS.join(', ')} or label.KEY, with a - before it for the greatest first`,
  )

/** The keys of the `KEY=VALUE` labels among these. */
export const labelKeysOf = (labels: readonly Label[]): string[] => [
  ...new Set(labels.flatMap(([kind, value]) => (kind === 'label' ? value.split('=', 1) : []))),
]
