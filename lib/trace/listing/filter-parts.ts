import { LABEL_KINDS } from './label-kinds'

/** The keys of a `RunFilter`, apart from its schema so that the Runs page need not load zod. */
export const FILTER_NAMES = [...LABEL_KINDS, 'q', 'owner', 'experiments', 'from', 'to', 'since', 'until'] as const

export const MOST_SEARCH_CHARS = 300
