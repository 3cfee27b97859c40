import { z } from 'zod'
import { LABEL_KINDS } from './label-kinds'
import { type FILTER_NAMES, MOST_SEARCH_CHARS } from './filter-parts'

export const SearchText = z.string().trim().max(MOST_SEARCH_CHARS)

const text = SearchText.optional()
const moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'expected a day such as 2027-01-31 or a time such as 2027-01-31T09:00:00Z',
})

export const LabelKind = z.enum(LABEL_KINDS)
export type LabelKind = z.infer<typeof LabelKind>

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
} satisfies Record<LabelKind, z.ZodType>)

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
} satisfies Record<Exclude<(typeof FILTER_NAMES)[number], LabelKind>, z.ZodType>)
export type RunFilter = z.infer<typeof RunFilter>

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
